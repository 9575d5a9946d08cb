FROM rust:1.100-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p turms-server

FROM debian:trixie-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -r /var/lib/apt/lists \
    && useradd --system turms && install -d -o turms -m 700 /data
COPY --from=build /source/target/release/turms-server /usr/local/bin/
COPY LICENSE NOTICE /usr/share/doc/turms-server/
USER turms
ENV TURMS_DATA_DIR=/data
VOLUME /data
EXPOSE 11510 10510
ENTRYPOINT ["turms-server"]
