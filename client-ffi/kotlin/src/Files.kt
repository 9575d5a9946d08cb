// An upload returns the file's id. A query makes or replaces its destination only once all of the file has come.

package im.turms.client

import im.turms.client.StorageResourceType.Companion.GROUP_PROFILE_PICTURE
import im.turms.client.StorageResourceType.Companion.MESSAGE_ATTACHMENT
import im.turms.client.StorageResourceType.Companion.USER_PROFILE_PICTURE
import java.io.File

suspend fun TurmsClient.uploadUserProfilePicture(file: File, name: String? = null, mediaType: String? = null): Long =
    upload(USER_PROFILE_PICTURE, false, 0, file, name, mediaType)

suspend fun TurmsClient.uploadGroupProfilePicture(
    groupId: Long,
    file: File,
    name: String? = null,
    mediaType: String? = null,
): Long = upload(GROUP_PROFILE_PICTURE, true, groupId, file, name, mediaType)

/** It is shared with nobody until [updateMessageAttachmentInfo]. */
suspend fun TurmsClient.uploadMessageAttachment(file: File, name: String? = null, mediaType: String? = null): Long =
    upload(MESSAGE_ATTACHMENT, false, 0, file, name, mediaType)

suspend fun TurmsClient.uploadMessageAttachmentInPrivateConversation(
    userId: Long,
    file: File,
    name: String? = null,
    mediaType: String? = null,
): Long = upload(MESSAGE_ATTACHMENT, false, userId, file, name, mediaType)

suspend fun TurmsClient.uploadMessageAttachmentInGroupConversation(
    groupId: Long,
    file: File,
    name: String? = null,
    mediaType: String? = null,
): Long = upload(MESSAGE_ATTACHMENT, true, groupId, file, name, mediaType)

suspend fun TurmsClient.queryUserProfilePicture(userId: Long, destination: File) =
    download(USER_PROFILE_PICTURE, userId, destination)

suspend fun TurmsClient.queryGroupProfilePicture(groupId: Long, destination: File) =
    download(GROUP_PROFILE_PICTURE, groupId, destination)

suspend fun TurmsClient.queryMessageAttachment(attachmentId: Long, destination: File) =
    download(MESSAGE_ATTACHMENT, attachmentId, destination)

private suspend fun TurmsClient.upload(
    type: StorageResourceType,
    isGroup: Boolean,
    targetId: Long,
    file: File,
    name: String?,
    mediaType: String?,
): Long = transfer { handle, call ->
    Library.turms_client_upload(
        handle,
        type.number,
        if (isGroup) 1 else 0,
        targetId,
        Library.terminated(file.path),
        name?.let(Library::terminated),
        mediaType?.let(Library::terminated),
        call,
    )
}

private suspend fun TurmsClient.download(type: StorageResourceType, id: Long, destination: File) {
    val path = Library.terminated(destination.path)
    transfer { handle, call -> Library.turms_client_download(handle, type.number, id, path, call) }
}
