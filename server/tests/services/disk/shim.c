/* Preloaded into the server. Each sync goes to the test, if that listens, which decides what it returns, and the wall
 * clock is moved by the seconds in a file. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

static int (*real_clock)(clockid_t, struct timespec *);
static const volatile int64_t *clock_offset;

[[gnu::constructor]] static void start() {
    *(void **)&real_clock = dlsym(RTLD_NEXT, "clock_gettime");
    int file = open("clock", O_RDONLY);
    clock_offset = mmap(nullptr, sizeof *clock_offset, PROT_READ, MAP_SHARED, file, 0);
    if (clock_offset == MAP_FAILED) {
        abort();
    }
    close(file);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = real_clock(clock, now);
    now->tv_sec += clock == CLOCK_REALTIME ? *clock_offset : 0;
    return result;
}

int fsync(int file) {
    if (access("disk", F_OK) != 0) {
        return (int)syscall(SYS_fsync, file);
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "disk"};
    int32_t request[] = {gettid(), file};
    int32_t error = EIO;
    int test = socket(AF_UNIX, SOCK_STREAM, 0);
    if (test < 0 || connect(test, (struct sockaddr *)&address, sizeof address) != 0 ||
        write(test, request, sizeof request) != sizeof request || read(test, &error, sizeof error) != sizeof error) {
        error = EIO;
    }
    close(test);
    errno = error;
    return error == 0 ? 0 : -1;
}

int fdatasync(int file) { return fsync(file); }
