import CTurmsClient
import Foundation

/// An upload returns the file's id. A query makes or replaces its destination only once all of the file has come.
extension TurmsClient {
  @discardableResult
  public func uploadUserProfilePicture(file: URL, name: String? = nil, mediaType: String? = nil) async throws -> Int64 {
    try await upload(TURMS_RESOURCE_USER_PICTURE, isGroup: false, 0, file, name, mediaType)
  }

  @discardableResult
  public func uploadGroupProfilePicture(
    groupId: Int64, file: URL, name: String? = nil, mediaType: String? = nil
  ) async throws -> Int64 {
    try await upload(TURMS_RESOURCE_GROUP_PICTURE, isGroup: true, groupId, file, name, mediaType)
  }

  /// It is shared with nobody until `updateMessageAttachmentInfo`.
  public func uploadMessageAttachment(file: URL, name: String? = nil, mediaType: String? = nil) async throws -> Int64 {
    try await upload(TURMS_RESOURCE_ATTACHMENT, isGroup: false, 0, file, name, mediaType)
  }

  public func uploadMessageAttachmentInPrivateConversation(
    userId: Int64, file: URL, name: String? = nil, mediaType: String? = nil
  ) async throws -> Int64 {
    try await upload(TURMS_RESOURCE_ATTACHMENT, isGroup: false, userId, file, name, mediaType)
  }

  public func uploadMessageAttachmentInGroupConversation(
    groupId: Int64, file: URL, name: String? = nil, mediaType: String? = nil
  ) async throws -> Int64 {
    try await upload(TURMS_RESOURCE_ATTACHMENT, isGroup: true, groupId, file, name, mediaType)
  }

  public func queryUserProfilePicture(userId: Int64, to destination: URL) async throws {
    try await download(TURMS_RESOURCE_USER_PICTURE, userId, destination)
  }

  public func queryGroupProfilePicture(groupId: Int64, to destination: URL) async throws {
    try await download(TURMS_RESOURCE_GROUP_PICTURE, groupId, destination)
  }

  public func queryMessageAttachment(attachmentId: Int64, to destination: URL) async throws {
    try await download(TURMS_RESOURCE_ATTACHMENT, attachmentId, destination)
  }

  private func upload(
    _ resource: turms_resource, isGroup: Bool, _ targetId: Int64, _ file: URL, _ name: String?, _ mediaType: String?
  ) async throws -> Int64 {
    let path = try path(of: file)
    return try await transfer {
      turms_client_upload(bridge.handle, resource, isGroup, targetId, path, name, mediaType, &$0)
    }
  }

  private func download(_ resource: turms_resource, _ id: Int64, _ destination: URL) async throws {
    let path = try path(of: destination)
    _ = try await transfer { turms_client_download(bridge.handle, resource, id, path, &$0) }
  }

  private func transfer(start: (inout turms_call) -> turms_result) async throws -> Int64 {
    try await begin(read: { $0.pointee.id }, start: start).value
  }

  /// C would end the path at a NUL, and so use another file.
  private func path(of file: URL) throws -> String {
    if file.isFileURL && !file.path.utf8.contains(0) { return file.path }
    throw TurmsError(code: TURMS_ERROR_INVALID_ARGUMENT, reason: "the URL is not a file's")
  }
}
