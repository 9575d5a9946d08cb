// swift-format-ignore-file
// Generated from proto/schema by `UPDATE_GENERATED=1 cargo test -p turms-client --test generated`.

import Foundation

/// The kind of device. A user has at most one session of each.
public struct DeviceType: RawRepresentable, Hashable, Sendable, WireEnum {
  public let rawValue: Int32
  public init(rawValue: Int32) { self.rawValue = rawValue }
  public static let desktop = Self(rawValue: 0)
  public static let browser = Self(rawValue: 1)
  public static let ios = Self(rawValue: 2)
  public static let android = Self(rawValue: 3)
  public static let others = Self(rawValue: 4)
  public static let unknown = Self(rawValue: 5)
}

/// What a user shows to others while online.
public struct UserStatus: RawRepresentable, Hashable, Sendable, WireEnum {
  public let rawValue: Int32
  public init(rawValue: Int32) { self.rawValue = rawValue }
  public static let available = Self(rawValue: 0)
  public static let offline = Self(rawValue: 1)
  public static let invisible = Self(rawValue: 2)
  public static let busy = Self(rawValue: 3)
  public static let doNotDisturb = Self(rawValue: 4)
  public static let away = Self(rawValue: 5)
  public static let beRightBack = Self(rawValue: 6)
}

/// Where a friend request, invitation or join request stands.
public struct RequestStatus: RawRepresentable, Hashable, Sendable, WireEnum {
  public let rawValue: Int32
  public init(rawValue: Int32) { self.rawValue = rawValue }
  public static let pending = Self(rawValue: 0)
  public static let accepted = Self(rawValue: 1)
  public static let acceptedWithoutConfirm = Self(rawValue: 2)
  public static let declined = Self(rawValue: 3)
  public static let ignored = Self(rawValue: 4)
  public static let expired = Self(rawValue: 5)
  public static let canceled = Self(rawValue: 6)
}

/// A reply to a request or an invitation.
public struct ResponseAction: RawRepresentable, Hashable, Sendable, WireEnum {
  public let rawValue: Int32
  public init(rawValue: Int32) { self.rawValue = rawValue }
  public static let accept = Self(rawValue: 0)
  public static let decline = Self(rawValue: 1)
  public static let ignore = Self(rawValue: 2)
}

/// A member's rank, highest first.
public struct GroupMemberRole: RawRepresentable, Hashable, Sendable, WireEnum {
  public let rawValue: Int32
  public init(rawValue: Int32) { self.rawValue = rawValue }
  public static let owner = Self(rawValue: 0)
  public static let manager = Self(rawValue: 1)
  public static let member = Self(rawValue: 2)
  public static let guest = Self(rawValue: 3)
  public static let anonymousGuest = Self(rawValue: 4)
}

/// Who may read a profile.
public struct ProfileAccessStrategy: RawRepresentable, Hashable, Sendable, WireEnum {
  public let rawValue: Int32
  public init(rawValue: Int32) { self.rawValue = rawValue }
  public static let all = Self(rawValue: 0)
  public static let allExceptBlockedUsers = Self(rawValue: 1)
  public static let friends = Self(rawValue: 2)
}

/// What a stored file is for.
public struct StorageResourceType: RawRepresentable, Hashable, Sendable, WireEnum {
  public let rawValue: Int32
  public init(rawValue: Int32) { self.rawValue = rawValue }
  public static let userProfilePicture = Self(rawValue: 0)
  public static let groupProfilePicture = Self(rawValue: 1)
  public static let messageAttachment = Self(rawValue: 2)
}

/// A dynamically typed value: one scalar, or a list.
public struct Value: Equatable, Sendable, WireMessage {
  public var int32Value: Int32? = nil
  public var int64Value: Int64? = nil
  public var floatValue: Float? = nil
  public var doubleValue: Double? = nil
  public var boolValue: Bool? = nil
  public var bytesValue: Data? = nil
  public var stringValue: String? = nil
  public var listValue: [Value] = []

  public init(int32Value: Int32? = nil, int64Value: Int64? = nil, floatValue: Float? = nil, doubleValue: Double? = nil, boolValue: Bool? = nil, bytesValue: Data? = nil, stringValue: String? = nil, listValue: [Value] = []) {
    self.int32Value = int32Value
    self.int64Value = int64Value
    self.floatValue = floatValue
    self.doubleValue = doubleValue
    self.boolValue = boolValue
    self.bytesValue = bytesValue
    self.stringValue = stringValue
    self.listValue = listValue
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, int32Value)
    out.put(2, int64Value)
    out.put(3, floatValue)
    out.put(4, doubleValue)
    out.put(5, boolValue)
    out.put(6, bytesValue)
    out.put(7, stringValue)
    out.put(8, listValue)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &int32Value)
    case 2: field.read(into: &int64Value)
    case 3: field.read(into: &floatValue)
    case 4: field.read(into: &doubleValue)
    case 5: field.read(into: &boolValue)
    case 6: field.read(into: &bytesValue)
    case 7: field.read(into: &stringValue)
    case 8: field.read(into: &listValue)
    default: break
    }
  }
}

/// Ids, with the version of the list that they come from.
public struct LongsWithVersion: Equatable, Sendable, WireMessage {
  public var longs: [Int64] = []
  public var lastUpdatedDate: Int64? = nil

  public init(longs: [Int64] = [], lastUpdatedDate: Int64? = nil) {
    self.longs = longs
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, longs)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &longs)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// Strings, with the version of the list that they come from.
public struct StringsWithVersion: Equatable, Sendable, WireMessage {
  public var strings: [String] = []
  public var lastUpdatedDate: Int64? = nil

  public init(strings: [String] = [], lastUpdatedDate: Int64? = nil) {
    self.strings = strings
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, strings)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &strings)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// How far the owner has read what the target sent.
public struct PrivateConversation: Equatable, Sendable, WireMessage {
  public var ownerId: Int64 = 0
  public var targetId: Int64 = 0
  public var readDate: Int64 = 0
  public var customAttributes: [Value] = []

  public init(ownerId: Int64 = 0, targetId: Int64 = 0, readDate: Int64 = 0, customAttributes: [Value] = []) {
    self.ownerId = ownerId
    self.targetId = targetId
    self.readDate = readDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, ownerId)
    out.put(2, targetId)
    out.put(3, readDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &ownerId)
    case 2: field.read(into: &targetId)
    case 3: field.read(into: &readDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// How far each member has read.
public struct GroupConversation: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var memberIdToReadDate: [Int64: Int64] = [:]
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, memberIdToReadDate: [Int64: Int64] = [:], customAttributes: [Value] = []) {
    self.groupId = groupId
    self.memberIdToReadDate = memberIdToReadDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, memberIdToReadDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &memberIdToReadDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// The result of a query for read dates.
public struct Conversations: Equatable, Sendable, WireMessage {
  public var privateConversations: [PrivateConversation] = []
  public var groupConversations: [GroupConversation] = []

  public init(privateConversations: [PrivateConversation] = [], groupConversations: [GroupConversation] = []) {
    self.privateConversations = privateConversations
    self.groupConversations = groupConversations
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, privateConversations)
    out.put(2, groupConversations)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &privateConversations)
    case 2: field.read(into: &groupConversations)
    default: break
    }
  }
}

/// My private settings for one conversation.
public struct ConversationSettings: Equatable, Sendable, WireMessage {
  public var userId: Int64? = nil
  public var groupId: Int64? = nil
  public var settings: [String: Value] = [:]
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(userId: Int64? = nil, groupId: Int64? = nil, settings: [String: Value] = [:], lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.userId = userId
    self.groupId = groupId
    self.settings = settings
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupId)
    out.put(3, settings)
    out.put(4, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupId)
    case 3: field.read(into: &settings)
    case 4: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// The result of a query for conversation settings.
public struct ConversationSettingsList: Equatable, Sendable, WireMessage {
  public var conversationSettingsList: [ConversationSettings] = []

  public init(conversationSettingsList: [ConversationSettings] = []) {
    self.conversationSettingsList = conversationSettingsList
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, conversationSettingsList)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &conversationSettingsList)
    default: break
    }
  }
}

/// Reads how far others have read.
public struct QueryConversationsRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []
  public var groupIds: [Int64] = []
  public var customAttributes: [Value] = []

  public init(userIds: [Int64] = [], groupIds: [Int64] = [], customAttributes: [Value] = []) {
    self.userIds = userIds
    self.groupIds = groupIds
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
    out.put(2, groupIds)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    case 2: field.read(into: &groupIds)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Marks a conversation as read.
public struct UpdateConversationRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64? = nil
  public var groupId: Int64? = nil
  public var readDate: Int64 = 0
  public var customAttributes: [Value] = []

  public init(userId: Int64? = nil, groupId: Int64? = nil, readDate: Int64 = 0, customAttributes: [Value] = []) {
    self.userId = userId
    self.groupId = groupId
    self.readDate = readDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupId)
    out.put(3, readDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupId)
    case 3: field.read(into: &readDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Tells the other side that I am typing.
public struct UpdateTypingStatusRequest: Equatable, Sendable, WireMessage {
  public var isGroupMessage: Bool = false
  public var toId: Int64 = 0
  public var customAttributes: [Value] = []

  public init(isGroupMessage: Bool = false, toId: Int64 = 0, customAttributes: [Value] = []) {
    self.isGroupMessage = isGroupMessage
    self.toId = toId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, isGroupMessage)
    out.put(2, toId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &isGroupMessage)
    case 2: field.read(into: &toId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Removes settings from my conversations.
public struct DeleteConversationSettingsRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []
  public var groupIds: [Int64] = []
  public var names: [String] = []
  public var customAttributes: [Value] = []

  public init(userIds: [Int64] = [], groupIds: [Int64] = [], names: [String] = [], customAttributes: [Value] = []) {
    self.userIds = userIds
    self.groupIds = groupIds
    self.names = names
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
    out.put(2, groupIds)
    out.put(3, names)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    case 2: field.read(into: &groupIds)
    case 3: field.read(into: &names)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Reads the settings of my conversations.
public struct QueryConversationSettingsRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []
  public var groupIds: [Int64] = []
  public var names: [String] = []
  public var lastUpdatedDateStart: Int64? = nil
  public var customAttributes: [Value] = []

  public init(userIds: [Int64] = [], groupIds: [Int64] = [], names: [String] = [], lastUpdatedDateStart: Int64? = nil, customAttributes: [Value] = []) {
    self.userIds = userIds
    self.groupIds = groupIds
    self.names = names
    self.lastUpdatedDateStart = lastUpdatedDateStart
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
    out.put(2, groupIds)
    out.put(3, names)
    out.put(4, lastUpdatedDateStart)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    case 2: field.read(into: &groupIds)
    case 3: field.read(into: &names)
    case 4: field.read(into: &lastUpdatedDateStart)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Merges values into one conversation's settings.
public struct UpdateConversationSettingsRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64? = nil
  public var groupId: Int64? = nil
  public var settings: [String: Value] = [:]
  public var customAttributes: [Value] = []

  public init(userId: Int64? = nil, groupId: Int64? = nil, settings: [String: Value] = [:], customAttributes: [Value] = []) {
    self.userId = userId
    self.groupId = groupId
    self.settings = settings
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupId)
    out.put(3, settings)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupId)
    case 3: field.read(into: &settings)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// A member's invitation to an outsider.
public struct GroupInvitation: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var creationDate: Int64? = nil
  public var content: String? = nil
  public var status: RequestStatus? = nil
  public var expirationDate: Int64? = nil
  public var groupId: Int64? = nil
  public var inviterId: Int64? = nil
  public var inviteeId: Int64? = nil
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, creationDate: Int64? = nil, content: String? = nil, status: RequestStatus? = nil, expirationDate: Int64? = nil, groupId: Int64? = nil, inviterId: Int64? = nil, inviteeId: Int64? = nil, customAttributes: [Value] = []) {
    self.id = id
    self.creationDate = creationDate
    self.content = content
    self.status = status
    self.expirationDate = expirationDate
    self.groupId = groupId
    self.inviterId = inviterId
    self.inviteeId = inviteeId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, creationDate)
    out.put(3, content)
    out.put(4, status)
    out.put(5, expirationDate)
    out.put(6, groupId)
    out.put(7, inviterId)
    out.put(8, inviteeId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &creationDate)
    case 3: field.read(into: &content)
    case 4: field.read(into: &status)
    case 5: field.read(into: &expirationDate)
    case 6: field.read(into: &groupId)
    case 7: field.read(into: &inviterId)
    case 8: field.read(into: &inviteeId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Invitations, with the version of their list.
public struct GroupInvitationsWithVersion: Equatable, Sendable, WireMessage {
  public var groupInvitations: [GroupInvitation] = []
  public var lastUpdatedDate: Int64? = nil

  public init(groupInvitations: [GroupInvitation] = [], lastUpdatedDate: Int64? = nil) {
    self.groupInvitations = groupInvitations
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupInvitations)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupInvitations)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// An outsider's wish to join.
public struct GroupJoinRequest: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var creationDate: Int64? = nil
  public var content: String? = nil
  public var status: RequestStatus? = nil
  public var expirationDate: Int64? = nil
  public var groupId: Int64? = nil
  public var requesterId: Int64? = nil
  public var responderId: Int64? = nil
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, creationDate: Int64? = nil, content: String? = nil, status: RequestStatus? = nil, expirationDate: Int64? = nil, groupId: Int64? = nil, requesterId: Int64? = nil, responderId: Int64? = nil, customAttributes: [Value] = []) {
    self.id = id
    self.creationDate = creationDate
    self.content = content
    self.status = status
    self.expirationDate = expirationDate
    self.groupId = groupId
    self.requesterId = requesterId
    self.responderId = responderId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, creationDate)
    out.put(3, content)
    out.put(4, status)
    out.put(5, expirationDate)
    out.put(6, groupId)
    out.put(7, requesterId)
    out.put(8, responderId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &creationDate)
    case 3: field.read(into: &content)
    case 4: field.read(into: &status)
    case 5: field.read(into: &expirationDate)
    case 6: field.read(into: &groupId)
    case 7: field.read(into: &requesterId)
    case 8: field.read(into: &responderId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Join requests, with the version of their list.
public struct GroupJoinRequestsWithVersion: Equatable, Sendable, WireMessage {
  public var groupJoinRequests: [GroupJoinRequest] = []
  public var lastUpdatedDate: Int64? = nil

  public init(groupJoinRequests: [GroupJoinRequest] = [], lastUpdatedDate: Int64? = nil) {
    self.groupJoinRequests = groupJoinRequests
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupJoinRequests)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupJoinRequests)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// A question whose right answer earns `score`.
public struct GroupJoinQuestion: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var groupId: Int64? = nil
  public var question: String? = nil
  public var answers: [String] = []
  public var score: Int32? = nil
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, groupId: Int64? = nil, question: String? = nil, answers: [String] = [], score: Int32? = nil, customAttributes: [Value] = []) {
    self.id = id
    self.groupId = groupId
    self.question = question
    self.answers = answers
    self.score = score
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, groupId)
    out.put(3, question)
    out.put(4, answers)
    out.put(5, score)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &groupId)
    case 3: field.read(into: &question)
    case 4: field.read(into: &answers)
    case 5: field.read(into: &score)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Questions, with the version of their list.
public struct GroupJoinQuestionsWithVersion: Equatable, Sendable, WireMessage {
  public var groupJoinQuestions: [GroupJoinQuestion] = []
  public var lastUpdatedDate: Int64? = nil

  public init(groupJoinQuestions: [GroupJoinQuestion] = [], lastUpdatedDate: Int64? = nil) {
    self.groupJoinQuestions = groupJoinQuestions
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupJoinQuestions)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupJoinQuestions)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// The questions answered rightly, and whether that was enough.
public struct GroupJoinQuestionsAnswerResult: Equatable, Sendable, WireMessage {
  public var score: Int32 = 0
  public var questionIds: [Int64] = []
  public var joined: Bool = false

  public init(score: Int32 = 0, questionIds: [Int64] = [], joined: Bool = false) {
    self.score = score
    self.questionIds = questionIds
    self.joined = joined
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, score)
    out.put(2, questionIds)
    out.put(3, joined)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &score)
    case 2: field.read(into: &questionIds)
    case 3: field.read(into: &joined)
    default: break
    }
  }
}

/// Invites a user.
public struct CreateGroupInvitationRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var inviteeId: Int64 = 0
  public var content: String = ""
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, inviteeId: Int64 = 0, content: String = "", customAttributes: [Value] = []) {
    self.groupId = groupId
    self.inviteeId = inviteeId
    self.content = content
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, inviteeId)
    out.put(3, content)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &inviteeId)
    case 3: field.read(into: &content)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Takes back a pending invitation.
public struct DeleteGroupInvitationRequest: Equatable, Sendable, WireMessage {
  public var invitationId: Int64 = 0
  public var customAttributes: [Value] = []

  public init(invitationId: Int64 = 0, customAttributes: [Value] = []) {
    self.invitationId = invitationId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, invitationId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &invitationId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists a group's invitations, or mine.
public struct QueryGroupInvitationsRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64? = nil
  public var areSentByMe: Bool? = nil
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64? = nil, areSentByMe: Bool? = nil, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.areSentByMe = areSentByMe
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, areSentByMe)
    out.put(3, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &areSentByMe)
    case 3: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Replies to an invitation.
public struct UpdateGroupInvitationRequest: Equatable, Sendable, WireMessage {
  public var invitationId: Int64 = 0
  public var responseAction: ResponseAction = .init(rawValue: 0)
  public var reason: String? = nil
  public var customAttributes: [Value] = []

  public init(invitationId: Int64 = 0, responseAction: ResponseAction = .init(rawValue: 0), reason: String? = nil, customAttributes: [Value] = []) {
    self.invitationId = invitationId
    self.responseAction = responseAction
    self.reason = reason
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, invitationId)
    out.put(2, responseAction)
    out.put(3, reason)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &invitationId)
    case 2: field.read(into: &responseAction)
    case 3: field.read(into: &reason)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Asks to join.
public struct CreateGroupJoinRequestRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var content: String = ""
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, content: String = "", customAttributes: [Value] = []) {
    self.groupId = groupId
    self.content = content
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, content)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &content)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Takes back a pending join request.
public struct DeleteGroupJoinRequestRequest: Equatable, Sendable, WireMessage {
  public var requestId: Int64 = 0
  public var customAttributes: [Value] = []

  public init(requestId: Int64 = 0, customAttributes: [Value] = []) {
    self.requestId = requestId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, requestId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &requestId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists a group's join requests, or mine.
public struct QueryGroupJoinRequestsRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64? = nil
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64? = nil, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Replies to a join request.
public struct UpdateGroupJoinRequestRequest: Equatable, Sendable, WireMessage {
  public var requestId: Int64 = 0
  public var responseAction: ResponseAction = .init(rawValue: 0)
  public var reason: String? = nil
  public var customAttributes: [Value] = []

  public init(requestId: Int64 = 0, responseAction: ResponseAction = .init(rawValue: 0), reason: String? = nil, customAttributes: [Value] = []) {
    self.requestId = requestId
    self.responseAction = responseAction
    self.reason = reason
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, requestId)
    out.put(2, responseAction)
    out.put(3, reason)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &requestId)
    case 2: field.read(into: &responseAction)
    case 3: field.read(into: &reason)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Adds questions.
public struct CreateGroupJoinQuestionsRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var questions: [GroupJoinQuestion] = []
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, questions: [GroupJoinQuestion] = [], customAttributes: [Value] = []) {
    self.groupId = groupId
    self.questions = questions
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, questions)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &questions)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Removes questions.
public struct DeleteGroupJoinQuestionsRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var questionIds: [Int64] = []
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, questionIds: [Int64] = [], customAttributes: [Value] = []) {
    self.groupId = groupId
    self.questionIds = questionIds
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, questionIds)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &questionIds)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists a group's questions.
public struct QueryGroupJoinQuestionsRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var withAnswers: Bool = false
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, withAnswers: Bool = false, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.withAnswers = withAnswers
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, withAnswers)
    out.put(3, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &withAnswers)
    case 3: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Changes a question.
public struct UpdateGroupJoinQuestionRequest: Equatable, Sendable, WireMessage {
  public var questionId: Int64 = 0
  public var question: String? = nil
  public var answers: [String] = []
  public var score: Int32? = nil
  public var customAttributes: [Value] = []

  public init(questionId: Int64 = 0, question: String? = nil, answers: [String] = [], score: Int32? = nil, customAttributes: [Value] = []) {
    self.questionId = questionId
    self.question = question
    self.answers = answers
    self.score = score
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, questionId)
    out.put(2, question)
    out.put(3, answers)
    out.put(4, score)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &questionId)
    case 2: field.read(into: &question)
    case 3: field.read(into: &answers)
    case 4: field.read(into: &score)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Answers questions, and joins if the score is high enough.
public struct CheckGroupJoinQuestionsAnswersRequest: Equatable, Sendable, WireMessage {
  public var questionIdToAnswer: [Int64: String] = [:]
  public var customAttributes: [Value] = []

  public init(questionIdToAnswer: [Int64: String] = [:], customAttributes: [Value] = []) {
    self.questionIdToAnswer = questionIdToAnswer
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, questionIdToAnswer)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &questionIdToAnswer)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// A group's own data.
public struct Group: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var typeId: Int64? = nil
  public var creatorId: Int64? = nil
  public var ownerId: Int64? = nil
  public var name: String? = nil
  public var intro: String? = nil
  public var announcement: String? = nil
  public var creationDate: Int64? = nil
  public var lastUpdatedDate: Int64? = nil
  public var muteEndDate: Int64? = nil
  public var active: Bool? = nil
  public var userDefinedAttributes: [String: Value] = [:]
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, typeId: Int64? = nil, creatorId: Int64? = nil, ownerId: Int64? = nil, name: String? = nil, intro: String? = nil, announcement: String? = nil, creationDate: Int64? = nil, lastUpdatedDate: Int64? = nil, muteEndDate: Int64? = nil, active: Bool? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) {
    self.id = id
    self.typeId = typeId
    self.creatorId = creatorId
    self.ownerId = ownerId
    self.name = name
    self.intro = intro
    self.announcement = announcement
    self.creationDate = creationDate
    self.lastUpdatedDate = lastUpdatedDate
    self.muteEndDate = muteEndDate
    self.active = active
    self.userDefinedAttributes = userDefinedAttributes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, typeId)
    out.put(3, creatorId)
    out.put(4, ownerId)
    out.put(5, name)
    out.put(6, intro)
    out.put(7, announcement)
    out.put(8, creationDate)
    out.put(9, lastUpdatedDate)
    out.put(10, muteEndDate)
    out.put(11, active)
    out.put(12, userDefinedAttributes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &typeId)
    case 3: field.read(into: &creatorId)
    case 4: field.read(into: &ownerId)
    case 5: field.read(into: &name)
    case 6: field.read(into: &intro)
    case 7: field.read(into: &announcement)
    case 8: field.read(into: &creationDate)
    case 9: field.read(into: &lastUpdatedDate)
    case 10: field.read(into: &muteEndDate)
    case 11: field.read(into: &active)
    case 12: field.read(into: &userDefinedAttributes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Groups, with the version of their list.
public struct GroupsWithVersion: Equatable, Sendable, WireMessage {
  public var groups: [Group] = []
  public var lastUpdatedDate: Int64? = nil

  public init(groups: [Group] = [], lastUpdatedDate: Int64? = nil) {
    self.groups = groups
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groups)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groups)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// One user's place in a group.
public struct GroupMember: Equatable, Sendable, WireMessage {
  public var groupId: Int64? = nil
  public var userId: Int64? = nil
  public var name: String? = nil
  public var role: GroupMemberRole? = nil
  public var joinDate: Int64? = nil
  public var muteEndDate: Int64? = nil
  public var userStatus: UserStatus? = nil
  public var usingDeviceTypes: [DeviceType] = []
  public var note: String? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64? = nil, userId: Int64? = nil, name: String? = nil, role: GroupMemberRole? = nil, joinDate: Int64? = nil, muteEndDate: Int64? = nil, userStatus: UserStatus? = nil, usingDeviceTypes: [DeviceType] = [], note: String? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.userId = userId
    self.name = name
    self.role = role
    self.joinDate = joinDate
    self.muteEndDate = muteEndDate
    self.userStatus = userStatus
    self.usingDeviceTypes = usingDeviceTypes
    self.note = note
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, userId)
    out.put(3, name)
    out.put(4, role)
    out.put(5, joinDate)
    out.put(6, muteEndDate)
    out.put(7, userStatus)
    out.put(8, usingDeviceTypes)
    out.put(9, note)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &userId)
    case 3: field.read(into: &name)
    case 4: field.read(into: &role)
    case 5: field.read(into: &joinDate)
    case 6: field.read(into: &muteEndDate)
    case 7: field.read(into: &userStatus)
    case 8: field.read(into: &usingDeviceTypes)
    case 9: field.read(into: &note)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Members, with the version of their list.
public struct GroupMembersWithVersion: Equatable, Sendable, WireMessage {
  public var groupMembers: [GroupMember] = []
  public var lastUpdatedDate: Int64? = nil

  public init(groupMembers: [GroupMember] = [], lastUpdatedDate: Int64? = nil) {
    self.groupMembers = groupMembers
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupMembers)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupMembers)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// Makes a group that I own.
public struct CreateGroupRequest: Equatable, Sendable, WireMessage {
  public var name: String = ""
  public var intro: String? = nil
  public var announcement: String? = nil
  public var minScore: Int32? = nil
  public var typeId: Int64? = nil
  public var muteEndDate: Int64? = nil
  public var userDefinedAttributes: [String: Value] = [:]
  public var customAttributes: [Value] = []

  public init(name: String = "", intro: String? = nil, announcement: String? = nil, minScore: Int32? = nil, typeId: Int64? = nil, muteEndDate: Int64? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) {
    self.name = name
    self.intro = intro
    self.announcement = announcement
    self.minScore = minScore
    self.typeId = typeId
    self.muteEndDate = muteEndDate
    self.userDefinedAttributes = userDefinedAttributes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, name)
    out.put(2, intro)
    out.put(3, announcement)
    out.put(4, minScore)
    out.put(5, typeId)
    out.put(6, muteEndDate)
    out.put(7, userDefinedAttributes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &name)
    case 2: field.read(into: &intro)
    case 3: field.read(into: &announcement)
    case 4: field.read(into: &minScore)
    case 5: field.read(into: &typeId)
    case 6: field.read(into: &muteEndDate)
    case 7: field.read(into: &userDefinedAttributes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Deletes a group that I own.
public struct DeleteGroupRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Reads groups by id, or searches them by name.
public struct QueryGroupsRequest: Equatable, Sendable, WireMessage {
  public var groupIds: [Int64] = []
  public var lastUpdatedDate: Int64? = nil
  public var name: String? = nil
  public var skip: Int32? = nil
  public var limit: Int32? = nil
  public var fieldsToHighlight: [Int32] = []
  public var customAttributes: [Value] = []

  public init(groupIds: [Int64] = [], lastUpdatedDate: Int64? = nil, name: String? = nil, skip: Int32? = nil, limit: Int32? = nil, fieldsToHighlight: [Int32] = [], customAttributes: [Value] = []) {
    self.groupIds = groupIds
    self.lastUpdatedDate = lastUpdatedDate
    self.name = name
    self.skip = skip
    self.limit = limit
    self.fieldsToHighlight = fieldsToHighlight
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupIds)
    out.put(2, lastUpdatedDate)
    out.put(3, name)
    out.put(10, skip)
    out.put(11, limit)
    out.put(12, fieldsToHighlight)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupIds)
    case 2: field.read(into: &lastUpdatedDate)
    case 3: field.read(into: &name)
    case 10: field.read(into: &skip)
    case 11: field.read(into: &limit)
    case 12: field.read(into: &fieldsToHighlight)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists the ids of my groups.
public struct QueryJoinedGroupIdsRequest: Equatable, Sendable, WireMessage {
  public var lastUpdatedDate: Int64? = nil
  public var userIdsForCommonGroups: [Int64] = []
  public var customAttributes: [Value] = []

  public init(lastUpdatedDate: Int64? = nil, userIdsForCommonGroups: [Int64] = [], customAttributes: [Value] = []) {
    self.lastUpdatedDate = lastUpdatedDate
    self.userIdsForCommonGroups = userIdsForCommonGroups
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, lastUpdatedDate)
    out.put(2, userIdsForCommonGroups)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &lastUpdatedDate)
    case 2: field.read(into: &userIdsForCommonGroups)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists my groups.
public struct QueryJoinedGroupInfosRequest: Equatable, Sendable, WireMessage {
  public var lastUpdatedDate: Int64? = nil
  public var userIdsForCommonGroups: [Int64] = []
  public var customAttributes: [Value] = []

  public init(lastUpdatedDate: Int64? = nil, userIdsForCommonGroups: [Int64] = [], customAttributes: [Value] = []) {
    self.lastUpdatedDate = lastUpdatedDate
    self.userIdsForCommonGroups = userIdsForCommonGroups
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, lastUpdatedDate)
    out.put(2, userIdsForCommonGroups)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &lastUpdatedDate)
    case 2: field.read(into: &userIdsForCommonGroups)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Changes a group or, with `successor_id`, hands it over.
public struct UpdateGroupRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var quitAfterTransfer: Bool? = nil
  public var name: String? = nil
  public var intro: String? = nil
  public var announcement: String? = nil
  public var minScore: Int32? = nil
  public var typeId: Int64? = nil
  public var muteEndDate: Int64? = nil
  public var successorId: Int64? = nil
  public var userDefinedAttributes: [String: Value] = [:]
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, quitAfterTransfer: Bool? = nil, name: String? = nil, intro: String? = nil, announcement: String? = nil, minScore: Int32? = nil, typeId: Int64? = nil, muteEndDate: Int64? = nil, successorId: Int64? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) {
    self.groupId = groupId
    self.quitAfterTransfer = quitAfterTransfer
    self.name = name
    self.intro = intro
    self.announcement = announcement
    self.minScore = minScore
    self.typeId = typeId
    self.muteEndDate = muteEndDate
    self.successorId = successorId
    self.userDefinedAttributes = userDefinedAttributes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, quitAfterTransfer)
    out.put(3, name)
    out.put(4, intro)
    out.put(5, announcement)
    out.put(6, minScore)
    out.put(7, typeId)
    out.put(8, muteEndDate)
    out.put(9, successorId)
    out.put(10, userDefinedAttributes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &quitAfterTransfer)
    case 3: field.read(into: &name)
    case 4: field.read(into: &intro)
    case 5: field.read(into: &announcement)
    case 6: field.read(into: &minScore)
    case 7: field.read(into: &typeId)
    case 8: field.read(into: &muteEndDate)
    case 9: field.read(into: &successorId)
    case 10: field.read(into: &userDefinedAttributes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Joins a group, or adds others to it.
public struct CreateGroupMembersRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var userIds: [Int64] = []
  public var name: String? = nil
  public var role: GroupMemberRole? = nil
  public var muteEndDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, userIds: [Int64] = [], name: String? = nil, role: GroupMemberRole? = nil, muteEndDate: Int64? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.userIds = userIds
    self.name = name
    self.role = role
    self.muteEndDate = muteEndDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, userIds)
    out.put(3, name)
    out.put(4, role)
    out.put(5, muteEndDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &userIds)
    case 3: field.read(into: &name)
    case 4: field.read(into: &role)
    case 5: field.read(into: &muteEndDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Leaves a group, or removes others from it.
public struct DeleteGroupMembersRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var memberIds: [Int64] = []
  public var successorId: Int64? = nil
  public var quitAfterTransfer: Bool? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, memberIds: [Int64] = [], successorId: Int64? = nil, quitAfterTransfer: Bool? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.memberIds = memberIds
    self.successorId = successorId
    self.quitAfterTransfer = quitAfterTransfer
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, memberIds)
    out.put(3, successorId)
    out.put(4, quitAfterTransfer)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &memberIds)
    case 3: field.read(into: &successorId)
    case 4: field.read(into: &quitAfterTransfer)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists a group's members.
public struct QueryGroupMembersRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var lastUpdatedDate: Int64? = nil
  public var memberIds: [Int64] = []
  public var withStatus: Bool? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, lastUpdatedDate: Int64? = nil, memberIds: [Int64] = [], withStatus: Bool? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.lastUpdatedDate = lastUpdatedDate
    self.memberIds = memberIds
    self.withStatus = withStatus
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, lastUpdatedDate)
    out.put(3, memberIds)
    out.put(4, withStatus)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &lastUpdatedDate)
    case 3: field.read(into: &memberIds)
    case 4: field.read(into: &withStatus)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Renames, mutes or promotes a member.
public struct UpdateGroupMemberRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var memberId: Int64 = 0
  public var name: String? = nil
  public var role: GroupMemberRole? = nil
  public var muteEndDate: Int64? = nil
  public var note: String? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, memberId: Int64 = 0, name: String? = nil, role: GroupMemberRole? = nil, muteEndDate: Int64? = nil, note: String? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.memberId = memberId
    self.name = name
    self.role = role
    self.muteEndDate = muteEndDate
    self.note = note
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, memberId)
    out.put(3, name)
    out.put(4, role)
    out.put(5, muteEndDate)
    out.put(6, note)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &memberId)
    case 3: field.read(into: &name)
    case 4: field.read(into: &role)
    case 5: field.read(into: &muteEndDate)
    case 6: field.read(into: &note)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Bars a user from a group.
public struct CreateGroupBlockedUserRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var userId: Int64 = 0
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, userId: Int64 = 0, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.userId = userId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, userId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &userId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lifts a bar.
public struct DeleteGroupBlockedUserRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var userId: Int64 = 0
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, userId: Int64 = 0, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.userId = userId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, userId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &userId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists the ids of barred users.
public struct QueryGroupBlockedUserIdsRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists the profiles of barred users.
public struct QueryGroupBlockedUserInfosRequest: Equatable, Sendable, WireMessage {
  public var groupId: Int64 = 0
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(groupId: Int64 = 0, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.groupId = groupId
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupId)
    out.put(2, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupId)
    case 2: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// A call with a user, with a group, or open to anyone.
public struct Meeting: Equatable, Sendable, WireMessage {
  public var id: Int64 = 0
  public var userId: Int64? = nil
  public var groupId: Int64? = nil
  public var creatorId: Int64 = 0
  public var accessToken: String? = nil
  public var name: String? = nil
  public var intro: String? = nil
  public var password: String? = nil
  public var startDate: Int64 = 0
  public var endDate: Int64? = nil
  public var cancelDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(id: Int64 = 0, userId: Int64? = nil, groupId: Int64? = nil, creatorId: Int64 = 0, accessToken: String? = nil, name: String? = nil, intro: String? = nil, password: String? = nil, startDate: Int64 = 0, endDate: Int64? = nil, cancelDate: Int64? = nil, customAttributes: [Value] = []) {
    self.id = id
    self.userId = userId
    self.groupId = groupId
    self.creatorId = creatorId
    self.accessToken = accessToken
    self.name = name
    self.intro = intro
    self.password = password
    self.startDate = startDate
    self.endDate = endDate
    self.cancelDate = cancelDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, userId)
    out.put(3, groupId)
    out.put(4, creatorId)
    out.put(5, accessToken)
    out.put(6, name)
    out.put(7, intro)
    out.put(8, password)
    out.put(9, startDate)
    out.put(10, endDate)
    out.put(11, cancelDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &userId)
    case 3: field.read(into: &groupId)
    case 4: field.read(into: &creatorId)
    case 5: field.read(into: &accessToken)
    case 6: field.read(into: &name)
    case 7: field.read(into: &intro)
    case 8: field.read(into: &password)
    case 9: field.read(into: &startDate)
    case 10: field.read(into: &endDate)
    case 11: field.read(into: &cancelDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// The result of a query for meetings.
public struct Meetings: Equatable, Sendable, WireMessage {
  public var meetings: [Meeting] = []

  public init(meetings: [Meeting] = []) {
    self.meetings = meetings
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, meetings)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &meetings)
    default: break
    }
  }
}

/// Starts or schedules a meeting.
public struct CreateMeetingRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64? = nil
  public var groupId: Int64? = nil
  public var name: String? = nil
  public var intro: String? = nil
  public var password: String? = nil
  public var startDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(userId: Int64? = nil, groupId: Int64? = nil, name: String? = nil, intro: String? = nil, password: String? = nil, startDate: Int64? = nil, customAttributes: [Value] = []) {
    self.userId = userId
    self.groupId = groupId
    self.name = name
    self.intro = intro
    self.password = password
    self.startDate = startDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupId)
    out.put(3, name)
    out.put(4, intro)
    out.put(5, password)
    out.put(6, startDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupId)
    case 3: field.read(into: &name)
    case 4: field.read(into: &intro)
    case 5: field.read(into: &password)
    case 6: field.read(into: &startDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Cancels a meeting.
public struct DeleteMeetingRequest: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, customAttributes: [Value] = []) {
    self.id = id
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Finds meetings.
public struct QueryMeetingsRequest: Equatable, Sendable, WireMessage {
  public var ids: [Int64] = []
  public var creatorIds: [Int64] = []
  public var userIds: [Int64] = []
  public var groupIds: [Int64] = []
  public var creationDateStart: Int64? = nil
  public var creationDateEnd: Int64? = nil
  public var skip: Int32? = nil
  public var limit: Int32? = nil
  public var customAttributes: [Value] = []

  public init(ids: [Int64] = [], creatorIds: [Int64] = [], userIds: [Int64] = [], groupIds: [Int64] = [], creationDateStart: Int64? = nil, creationDateEnd: Int64? = nil, skip: Int32? = nil, limit: Int32? = nil, customAttributes: [Value] = []) {
    self.ids = ids
    self.creatorIds = creatorIds
    self.userIds = userIds
    self.groupIds = groupIds
    self.creationDateStart = creationDateStart
    self.creationDateEnd = creationDateEnd
    self.skip = skip
    self.limit = limit
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, ids)
    out.put(2, creatorIds)
    out.put(3, userIds)
    out.put(4, groupIds)
    out.put(5, creationDateStart)
    out.put(6, creationDateEnd)
    out.put(10, skip)
    out.put(11, limit)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &ids)
    case 2: field.read(into: &creatorIds)
    case 3: field.read(into: &userIds)
    case 4: field.read(into: &groupIds)
    case 5: field.read(into: &creationDateStart)
    case 6: field.read(into: &creationDateEnd)
    case 10: field.read(into: &skip)
    case 11: field.read(into: &limit)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Changes a meeting.
public struct UpdateMeetingRequest: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var name: String? = nil
  public var intro: String? = nil
  public var password: String? = nil
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, name: String? = nil, intro: String? = nil, password: String? = nil, customAttributes: [Value] = []) {
    self.id = id
    self.name = name
    self.intro = intro
    self.password = password
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, name)
    out.put(3, intro)
    out.put(4, password)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &name)
    case 3: field.read(into: &intro)
    case 4: field.read(into: &password)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Replies to an invitation to a meeting.
public struct UpdateMeetingInvitationRequest: Equatable, Sendable, WireMessage {
  public var meetingId: Int64 = 0
  public var password: String? = nil
  public var responseAction: ResponseAction = .init(rawValue: 0)
  public var customAttributes: [Value] = []

  public init(meetingId: Int64 = 0, password: String? = nil, responseAction: ResponseAction = .init(rawValue: 0), customAttributes: [Value] = []) {
    self.meetingId = meetingId
    self.password = password
    self.responseAction = responseAction
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, meetingId)
    out.put(2, password)
    out.put(5, responseAction)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &meetingId)
    case 2: field.read(into: &password)
    case 5: field.read(into: &responseAction)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// A profile.
public struct UserInfo: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var name: String? = nil
  public var intro: String? = nil
  public var profilePicture: String? = nil
  public var profileAccessStrategy: ProfileAccessStrategy? = nil
  public var registrationDate: Int64? = nil
  public var lastUpdatedDate: Int64? = nil
  public var active: Bool? = nil
  public var userDefinedAttributes: [String: Value] = [:]
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, name: String? = nil, intro: String? = nil, profilePicture: String? = nil, profileAccessStrategy: ProfileAccessStrategy? = nil, registrationDate: Int64? = nil, lastUpdatedDate: Int64? = nil, active: Bool? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) {
    self.id = id
    self.name = name
    self.intro = intro
    self.profilePicture = profilePicture
    self.profileAccessStrategy = profileAccessStrategy
    self.registrationDate = registrationDate
    self.lastUpdatedDate = lastUpdatedDate
    self.active = active
    self.userDefinedAttributes = userDefinedAttributes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, name)
    out.put(3, intro)
    out.put(4, profilePicture)
    out.put(5, profileAccessStrategy)
    out.put(6, registrationDate)
    out.put(7, lastUpdatedDate)
    out.put(8, active)
    out.put(9, userDefinedAttributes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &name)
    case 3: field.read(into: &intro)
    case 4: field.read(into: &profilePicture)
    case 5: field.read(into: &profileAccessStrategy)
    case 6: field.read(into: &registrationDate)
    case 7: field.read(into: &lastUpdatedDate)
    case 8: field.read(into: &active)
    case 9: field.read(into: &userDefinedAttributes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Profiles, with the version of their list.
public struct UserInfosWithVersion: Equatable, Sendable, WireMessage {
  public var userInfos: [UserInfo] = []
  public var lastUpdatedDate: Int64? = nil

  public init(userInfos: [UserInfo] = [], lastUpdatedDate: Int64? = nil) {
    self.userInfos = userInfos
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userInfos)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userInfos)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// A position in degrees.
public struct UserLocation: Equatable, Sendable, WireMessage {
  public var latitude: Float = 0
  public var longitude: Float = 0
  public var timestamp: Int64? = nil
  public var details: [String: String] = [:]
  public var customAttributes: [Value] = []

  public init(latitude: Float = 0, longitude: Float = 0, timestamp: Int64? = nil, details: [String: String] = [:], customAttributes: [Value] = []) {
    self.latitude = latitude
    self.longitude = longitude
    self.timestamp = timestamp
    self.details = details
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, latitude)
    out.put(2, longitude)
    out.put(3, timestamp)
    out.put(4, details)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &latitude)
    case 2: field.read(into: &longitude)
    case 3: field.read(into: &timestamp)
    case 4: field.read(into: &details)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// One user's status and the devices that are online.
public struct UserOnlineStatus: Equatable, Sendable, WireMessage {
  public var userId: Int64 = 0
  public var userStatus: UserStatus = .init(rawValue: 0)
  public var deviceTypes: [DeviceType] = []
  public var customAttributes: [Value] = []

  public init(userId: Int64 = 0, userStatus: UserStatus = .init(rawValue: 0), deviceTypes: [DeviceType] = [], customAttributes: [Value] = []) {
    self.userId = userId
    self.userStatus = userStatus
    self.deviceTypes = deviceTypes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, userStatus)
    out.put(3, deviceTypes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &userStatus)
    case 3: field.read(into: &deviceTypes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// One status for each user asked about.
public struct UserOnlineStatuses: Equatable, Sendable, WireMessage {
  public var statuses: [UserOnlineStatus] = []

  public init(statuses: [UserOnlineStatus] = []) {
    self.statuses = statuses
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, statuses)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &statuses)
    default: break
    }
  }
}

/// A user's private settings.
public struct UserSettings: Equatable, Sendable, WireMessage {
  public var settings: [String: Value] = [:]
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(settings: [String: Value] = [:], lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.settings = settings
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, settings)
    out.put(2, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &settings)
    case 2: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// A user in range. `distance` is in metres.
public struct NearbyUser: Equatable, Sendable, WireMessage {
  public var userId: Int64 = 0
  public var deviceType: DeviceType? = nil
  public var info: UserInfo? = nil
  public var distance: Int32? = nil
  public var location: UserLocation? = nil
  public var customAttributes: [Value] = []

  public init(userId: Int64 = 0, deviceType: DeviceType? = nil, info: UserInfo? = nil, distance: Int32? = nil, location: UserLocation? = nil, customAttributes: [Value] = []) {
    self.userId = userId
    self.deviceType = deviceType
    self.info = info
    self.distance = distance
    self.location = location
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, deviceType)
    out.put(3, info)
    out.put(4, distance)
    out.put(5, location)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &deviceType)
    case 3: field.read(into: &info)
    case 4: field.read(into: &distance)
    case 5: field.read(into: &location)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Nearest first.
public struct NearbyUsers: Equatable, Sendable, WireMessage {
  public var nearbyUsers: [NearbyUser] = []

  public init(nearbyUsers: [NearbyUser] = []) {
    self.nearbyUsers = nearbyUsers
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, nearbyUsers)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &nearbyUsers)
    default: break
    }
  }
}

/// Reads profiles by id, or searches them by name.
public struct QueryUserProfilesRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []
  public var lastUpdatedDate: Int64? = nil
  public var name: String? = nil
  public var skip: Int32? = nil
  public var limit: Int32? = nil
  public var fieldsToHighlight: [Int32] = []
  public var customAttributes: [Value] = []

  public init(userIds: [Int64] = [], lastUpdatedDate: Int64? = nil, name: String? = nil, skip: Int32? = nil, limit: Int32? = nil, fieldsToHighlight: [Int32] = [], customAttributes: [Value] = []) {
    self.userIds = userIds
    self.lastUpdatedDate = lastUpdatedDate
    self.name = name
    self.skip = skip
    self.limit = limit
    self.fieldsToHighlight = fieldsToHighlight
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
    out.put(2, lastUpdatedDate)
    out.put(3, name)
    out.put(10, skip)
    out.put(11, limit)
    out.put(12, fieldsToHighlight)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    case 2: field.read(into: &lastUpdatedDate)
    case 3: field.read(into: &name)
    case 10: field.read(into: &skip)
    case 11: field.read(into: &limit)
    case 12: field.read(into: &fieldsToHighlight)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Stores my position and finds the users around it.
public struct QueryNearbyUsersRequest: Equatable, Sendable, WireMessage {
  public var latitude: Float = 0
  public var longitude: Float = 0
  public var maxCount: Int32? = nil
  public var maxDistance: Int32? = nil
  public var withCoordinates: Bool? = nil
  public var withDistance: Bool? = nil
  public var withUserInfo: Bool? = nil
  public var customAttributes: [Value] = []

  public init(latitude: Float = 0, longitude: Float = 0, maxCount: Int32? = nil, maxDistance: Int32? = nil, withCoordinates: Bool? = nil, withDistance: Bool? = nil, withUserInfo: Bool? = nil, customAttributes: [Value] = []) {
    self.latitude = latitude
    self.longitude = longitude
    self.maxCount = maxCount
    self.maxDistance = maxDistance
    self.withCoordinates = withCoordinates
    self.withDistance = withDistance
    self.withUserInfo = withUserInfo
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, latitude)
    out.put(2, longitude)
    out.put(3, maxCount)
    out.put(4, maxDistance)
    out.put(5, withCoordinates)
    out.put(6, withDistance)
    out.put(7, withUserInfo)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &latitude)
    case 2: field.read(into: &longitude)
    case 3: field.read(into: &maxCount)
    case 4: field.read(into: &maxDistance)
    case 5: field.read(into: &withCoordinates)
    case 6: field.read(into: &withDistance)
    case 7: field.read(into: &withUserInfo)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Reads who is online, and on what.
public struct QueryUserOnlineStatusesRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []
  public var customAttributes: [Value] = []

  public init(userIds: [Int64] = [], customAttributes: [Value] = []) {
    self.userIds = userIds
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Stores my position.
public struct UpdateUserLocationRequest: Equatable, Sendable, WireMessage {
  public var latitude: Float = 0
  public var longitude: Float = 0
  public var details: [String: String] = [:]
  public var customAttributes: [Value] = []

  public init(latitude: Float = 0, longitude: Float = 0, details: [String: String] = [:], customAttributes: [Value] = []) {
    self.latitude = latitude
    self.longitude = longitude
    self.details = details
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, latitude)
    out.put(2, longitude)
    out.put(3, details)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &latitude)
    case 2: field.read(into: &longitude)
    case 3: field.read(into: &details)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Sets my status. OFFLINE closes sessions instead.
public struct UpdateUserOnlineStatusRequest: Equatable, Sendable, WireMessage {
  public var deviceTypes: [DeviceType] = []
  public var userStatus: UserStatus = .init(rawValue: 0)
  public var customAttributes: [Value] = []

  public init(deviceTypes: [DeviceType] = [], userStatus: UserStatus = .init(rawValue: 0), customAttributes: [Value] = []) {
    self.deviceTypes = deviceTypes
    self.userStatus = userStatus
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, deviceTypes)
    out.put(2, userStatus)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &deviceTypes)
    case 2: field.read(into: &userStatus)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Changes the given parts of my profile, or my password.
public struct UpdateUserRequest: Equatable, Sendable, WireMessage {
  public var password: String? = nil
  public var name: String? = nil
  public var intro: String? = nil
  public var profilePicture: String? = nil
  public var profileAccessStrategy: ProfileAccessStrategy? = nil
  public var userDefinedAttributes: [String: Value] = [:]
  public var customAttributes: [Value] = []

  public init(password: String? = nil, name: String? = nil, intro: String? = nil, profilePicture: String? = nil, profileAccessStrategy: ProfileAccessStrategy? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) {
    self.password = password
    self.name = name
    self.intro = intro
    self.profilePicture = profilePicture
    self.profileAccessStrategy = profileAccessStrategy
    self.userDefinedAttributes = userDefinedAttributes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, password)
    out.put(2, name)
    out.put(3, intro)
    out.put(4, profilePicture)
    out.put(5, profileAccessStrategy)
    out.put(6, userDefinedAttributes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &password)
    case 2: field.read(into: &name)
    case 3: field.read(into: &intro)
    case 4: field.read(into: &profilePicture)
    case 5: field.read(into: &profileAccessStrategy)
    case 6: field.read(into: &userDefinedAttributes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Merges values into my settings.
public struct UpdateUserSettingsRequest: Equatable, Sendable, WireMessage {
  public var settings: [String: Value] = [:]
  public var customAttributes: [Value] = []

  public init(settings: [String: Value] = [:], customAttributes: [Value] = []) {
    self.settings = settings
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, settings)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &settings)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Removes the named settings, or all that can be removed.
public struct DeleteUserSettingsRequest: Equatable, Sendable, WireMessage {
  public var names: [String] = []
  public var customAttributes: [Value] = []

  public init(names: [String] = [], customAttributes: [Value] = []) {
    self.names = names
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, names)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &names)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Reads my settings.
public struct QueryUserSettingsRequest: Equatable, Sendable, WireMessage {
  public var names: [String] = []
  public var lastUpdatedDateStart: Int64? = nil
  public var customAttributes: [Value] = []

  public init(names: [String] = [], lastUpdatedDateStart: Int64? = nil, customAttributes: [Value] = []) {
    self.names = names
    self.lastUpdatedDateStart = lastUpdatedDateStart
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, names)
    out.put(2, lastUpdatedDateStart)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &names)
    case 2: field.read(into: &lastUpdatedDateStart)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// A stored message. In a group, `recipient_id` repeats the group's id.
public struct Message: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var deliveryDate: Int64? = nil
  public var modificationDate: Int64? = nil
  public var text: String? = nil
  public var senderId: Int64? = nil
  public var groupId: Int64? = nil
  public var isSystemMessage: Bool? = nil
  public var recipientId: Int64? = nil
  public var records: [Data] = []
  public var sequenceId: Int32? = nil
  public var preMessageId: Int64? = nil
  public var reactionGroups: [MessageReactionGroup] = []
  public var customAttributes: [Value] = []
  public var clientKey: Data? = nil
  public var recallDate: Int64? = nil
  public var isChanged: Bool = false

  public init(id: Int64? = nil, deliveryDate: Int64? = nil, modificationDate: Int64? = nil, text: String? = nil, senderId: Int64? = nil, groupId: Int64? = nil, isSystemMessage: Bool? = nil, recipientId: Int64? = nil, records: [Data] = [], sequenceId: Int32? = nil, preMessageId: Int64? = nil, reactionGroups: [MessageReactionGroup] = [], customAttributes: [Value] = [], clientKey: Data? = nil, recallDate: Int64? = nil, isChanged: Bool = false) {
    self.id = id
    self.deliveryDate = deliveryDate
    self.modificationDate = modificationDate
    self.text = text
    self.senderId = senderId
    self.groupId = groupId
    self.isSystemMessage = isSystemMessage
    self.recipientId = recipientId
    self.records = records
    self.sequenceId = sequenceId
    self.preMessageId = preMessageId
    self.reactionGroups = reactionGroups
    self.customAttributes = customAttributes
    self.clientKey = clientKey
    self.recallDate = recallDate
    self.isChanged = isChanged
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, deliveryDate)
    out.put(3, modificationDate)
    out.put(4, text)
    out.put(5, senderId)
    out.put(6, groupId)
    out.put(7, isSystemMessage)
    out.put(8, recipientId)
    out.put(9, records)
    out.put(10, sequenceId)
    out.put(11, preMessageId)
    out.put(12, reactionGroups)
    out.put(15, customAttributes)
    out.put(100, clientKey)
    out.put(101, recallDate)
    out.put(102, isChanged)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &deliveryDate)
    case 3: field.read(into: &modificationDate)
    case 4: field.read(into: &text)
    case 5: field.read(into: &senderId)
    case 6: field.read(into: &groupId)
    case 7: field.read(into: &isSystemMessage)
    case 8: field.read(into: &recipientId)
    case 9: field.read(into: &records)
    case 10: field.read(into: &sequenceId)
    case 11: field.read(into: &preMessageId)
    case 12: field.read(into: &reactionGroups)
    case 15: field.read(into: &customAttributes)
    case 100: field.read(into: &clientKey)
    case 101: field.read(into: &recallDate)
    case 102: field.read(into: &isChanged)
    default: break
    }
  }
}

/// Everyone who reacted to a message in one way.
public struct MessageReactionGroup: Equatable, Sendable, WireMessage {
  public var reactionType: Int32 = 0
  public var reactionCount: Int32 = 0
  public var userInfos: [UserInfo] = []
  public var customAttributes: [Value] = []

  public init(reactionType: Int32 = 0, reactionCount: Int32 = 0, userInfos: [UserInfo] = [], customAttributes: [Value] = []) {
    self.reactionType = reactionType
    self.reactionCount = reactionCount
    self.userInfos = userInfos
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, reactionType)
    out.put(2, reactionCount)
    out.put(3, userInfos)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &reactionType)
    case 2: field.read(into: &reactionCount)
    case 3: field.read(into: &userInfos)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// The result of a query.
public struct Messages: Equatable, Sendable, WireMessage {
  public var messages: [Message] = []

  public init(messages: [Message] = []) {
    self.messages = messages
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, messages)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &messages)
    default: break
    }
  }
}

/// One conversation's part of a query, and how many messages match in all.
public struct MessagesWithTotal: Equatable, Sendable, WireMessage {
  public var total: Int32 = 0
  public var isGroupMessage: Bool = false
  public var fromId: Int64 = 0
  public var messages: [Message] = []

  public init(total: Int32 = 0, isGroupMessage: Bool = false, fromId: Int64 = 0, messages: [Message] = []) {
    self.total = total
    self.isGroupMessage = isGroupMessage
    self.fromId = fromId
    self.messages = messages
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, total)
    out.put(2, isGroupMessage)
    out.put(3, fromId)
    out.put(4, messages)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &total)
    case 2: field.read(into: &isGroupMessage)
    case 3: field.read(into: &fromId)
    case 4: field.read(into: &messages)
    default: break
    }
  }
}

/// The result of a query with totals.
public struct MessagesWithTotalList: Equatable, Sendable, WireMessage {
  public var messagesWithTotalList: [MessagesWithTotal] = []

  public init(messagesWithTotalList: [MessagesWithTotal] = []) {
    self.messagesWithTotalList = messagesWithTotalList
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, messagesWithTotalList)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &messagesWithTotalList)
    default: break
    }
  }
}

/// Sends a message or, with `message_id`, forwards one. Recipients get it with id and date filled in.
public struct CreateMessageRequest: Equatable, Sendable, WireMessage {
  public var messageId: Int64? = nil
  public var isSystemMessage: Bool? = nil
  public var groupId: Int64? = nil
  public var recipientId: Int64? = nil
  public var deliveryDate: Int64? = nil
  public var text: String? = nil
  public var records: [Data] = []
  public var burnAfter: Int32? = nil
  public var preMessageId: Int64? = nil
  public var customAttributes: [Value] = []
  public var clientKey: Data? = nil

  public init(messageId: Int64? = nil, isSystemMessage: Bool? = nil, groupId: Int64? = nil, recipientId: Int64? = nil, deliveryDate: Int64? = nil, text: String? = nil, records: [Data] = [], burnAfter: Int32? = nil, preMessageId: Int64? = nil, customAttributes: [Value] = [], clientKey: Data? = nil) {
    self.messageId = messageId
    self.isSystemMessage = isSystemMessage
    self.groupId = groupId
    self.recipientId = recipientId
    self.deliveryDate = deliveryDate
    self.text = text
    self.records = records
    self.burnAfter = burnAfter
    self.preMessageId = preMessageId
    self.customAttributes = customAttributes
    self.clientKey = clientKey
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, messageId)
    out.put(2, isSystemMessage)
    out.put(3, groupId)
    out.put(4, recipientId)
    out.put(5, deliveryDate)
    out.put(6, text)
    out.put(7, records)
    out.put(8, burnAfter)
    out.put(9, preMessageId)
    out.put(15, customAttributes)
    out.put(100, clientKey)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &messageId)
    case 2: field.read(into: &isSystemMessage)
    case 3: field.read(into: &groupId)
    case 4: field.read(into: &recipientId)
    case 5: field.read(into: &deliveryDate)
    case 6: field.read(into: &text)
    case 7: field.read(into: &records)
    case 8: field.read(into: &burnAfter)
    case 9: field.read(into: &preMessageId)
    case 15: field.read(into: &customAttributes)
    case 100: field.read(into: &clientKey)
    default: break
    }
  }
}

/// Finds messages sent to me or to my groups, in the order of their delivery dates.
public struct QueryMessagesRequest: Equatable, Sendable, WireMessage {
  public var ids: [Int64] = []
  public var areGroupMessages: Bool? = nil
  public var areSystemMessages: Bool? = nil
  public var fromIds: [Int64] = []
  public var deliveryDateStart: Int64? = nil
  public var deliveryDateEnd: Int64? = nil
  public var maxCount: Int32? = nil
  public var withTotal: Bool = false
  public var descending: Bool? = nil
  public var customAttributes: [Value] = []

  public init(ids: [Int64] = [], areGroupMessages: Bool? = nil, areSystemMessages: Bool? = nil, fromIds: [Int64] = [], deliveryDateStart: Int64? = nil, deliveryDateEnd: Int64? = nil, maxCount: Int32? = nil, withTotal: Bool = false, descending: Bool? = nil, customAttributes: [Value] = []) {
    self.ids = ids
    self.areGroupMessages = areGroupMessages
    self.areSystemMessages = areSystemMessages
    self.fromIds = fromIds
    self.deliveryDateStart = deliveryDateStart
    self.deliveryDateEnd = deliveryDateEnd
    self.maxCount = maxCount
    self.withTotal = withTotal
    self.descending = descending
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, ids)
    out.put(2, areGroupMessages)
    out.put(3, areSystemMessages)
    out.put(4, fromIds)
    out.put(5, deliveryDateStart)
    out.put(6, deliveryDateEnd)
    out.put(7, maxCount)
    out.put(8, withTotal)
    out.put(9, descending)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &ids)
    case 2: field.read(into: &areGroupMessages)
    case 3: field.read(into: &areSystemMessages)
    case 4: field.read(into: &fromIds)
    case 5: field.read(into: &deliveryDateStart)
    case 6: field.read(into: &deliveryDateEnd)
    case 7: field.read(into: &maxCount)
    case 8: field.read(into: &withTotal)
    case 9: field.read(into: &descending)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Edits a message or, with `recall_date`, recalls it.
public struct UpdateMessageRequest: Equatable, Sendable, WireMessage {
  public var messageId: Int64 = 0
  public var text: String? = nil
  public var records: [Data] = []
  public var recallDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(messageId: Int64 = 0, text: String? = nil, records: [Data] = [], recallDate: Int64? = nil, customAttributes: [Value] = []) {
    self.messageId = messageId
    self.text = text
    self.records = records
    self.recallDate = recallDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, messageId)
    out.put(2, text)
    out.put(3, records)
    out.put(4, recallDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &messageId)
    case 2: field.read(into: &text)
    case 3: field.read(into: &records)
    case 4: field.read(into: &recallDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Adds my reactions. The app decides what a type means.
public struct CreateMessageReactionsRequest: Equatable, Sendable, WireMessage {
  public var messageId: Int64 = 0
  public var reactionTypes: [Int32] = []
  public var customAttributes: [Value] = []

  public init(messageId: Int64 = 0, reactionTypes: [Int32] = [], customAttributes: [Value] = []) {
    self.messageId = messageId
    self.reactionTypes = reactionTypes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, messageId)
    out.put(2, reactionTypes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &messageId)
    case 2: field.read(into: &reactionTypes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Removes my reactions.
public struct DeleteMessageReactionsRequest: Equatable, Sendable, WireMessage {
  public var messageId: Int64 = 0
  public var reactionTypes: [Int32] = []
  public var customAttributes: [Value] = []

  public init(messageId: Int64 = 0, reactionTypes: [Int32] = [], customAttributes: [Value] = []) {
    self.messageId = messageId
    self.reactionTypes = reactionTypes
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, messageId)
    out.put(2, reactionTypes)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &messageId)
    case 2: field.read(into: &reactionTypes)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// One user's wish to befriend another.
public struct UserFriendRequest: Equatable, Sendable, WireMessage {
  public var id: Int64? = nil
  public var creationDate: Int64? = nil
  public var content: String? = nil
  public var requestStatus: RequestStatus? = nil
  public var reason: String? = nil
  public var expirationDate: Int64? = nil
  public var requesterId: Int64? = nil
  public var recipientId: Int64? = nil
  public var customAttributes: [Value] = []

  public init(id: Int64? = nil, creationDate: Int64? = nil, content: String? = nil, requestStatus: RequestStatus? = nil, reason: String? = nil, expirationDate: Int64? = nil, requesterId: Int64? = nil, recipientId: Int64? = nil, customAttributes: [Value] = []) {
    self.id = id
    self.creationDate = creationDate
    self.content = content
    self.requestStatus = requestStatus
    self.reason = reason
    self.expirationDate = expirationDate
    self.requesterId = requesterId
    self.recipientId = recipientId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, id)
    out.put(2, creationDate)
    out.put(3, content)
    out.put(4, requestStatus)
    out.put(5, reason)
    out.put(6, expirationDate)
    out.put(7, requesterId)
    out.put(8, recipientId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &id)
    case 2: field.read(into: &creationDate)
    case 3: field.read(into: &content)
    case 4: field.read(into: &requestStatus)
    case 5: field.read(into: &reason)
    case 6: field.read(into: &expirationDate)
    case 7: field.read(into: &requesterId)
    case 8: field.read(into: &recipientId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Friend requests, with the version of their list.
public struct UserFriendRequestsWithVersion: Equatable, Sendable, WireMessage {
  public var userFriendRequests: [UserFriendRequest] = []
  public var lastUpdatedDate: Int64? = nil

  public init(userFriendRequests: [UserFriendRequest] = [], lastUpdatedDate: Int64? = nil) {
    self.userFriendRequests = userFriendRequests
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userFriendRequests)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userFriendRequests)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// How the owner regards another user. A block date makes it a block.
public struct UserRelationship: Equatable, Sendable, WireMessage {
  public var ownerId: Int64? = nil
  public var relatedUserId: Int64? = nil
  public var blockDate: Int64? = nil
  public var groupIndex: Int64? = nil
  public var establishmentDate: Int64? = nil
  public var name: String? = nil
  public var note: String? = nil
  public var customAttributes: [Value] = []

  public init(ownerId: Int64? = nil, relatedUserId: Int64? = nil, blockDate: Int64? = nil, groupIndex: Int64? = nil, establishmentDate: Int64? = nil, name: String? = nil, note: String? = nil, customAttributes: [Value] = []) {
    self.ownerId = ownerId
    self.relatedUserId = relatedUserId
    self.blockDate = blockDate
    self.groupIndex = groupIndex
    self.establishmentDate = establishmentDate
    self.name = name
    self.note = note
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, ownerId)
    out.put(2, relatedUserId)
    out.put(3, blockDate)
    out.put(4, groupIndex)
    out.put(5, establishmentDate)
    out.put(6, name)
    out.put(7, note)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &ownerId)
    case 2: field.read(into: &relatedUserId)
    case 3: field.read(into: &blockDate)
    case 4: field.read(into: &groupIndex)
    case 5: field.read(into: &establishmentDate)
    case 6: field.read(into: &name)
    case 7: field.read(into: &note)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Relationships, with the version of their list.
public struct UserRelationshipsWithVersion: Equatable, Sendable, WireMessage {
  public var userRelationships: [UserRelationship] = []
  public var lastUpdatedDate: Int64? = nil

  public init(userRelationships: [UserRelationship] = [], lastUpdatedDate: Int64? = nil) {
    self.userRelationships = userRelationships
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userRelationships)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userRelationships)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// A folder of contacts. Index 0 is the default one.
public struct UserRelationshipGroup: Equatable, Sendable, WireMessage {
  public var index: Int32 = 0
  public var name: String = ""
  public var customAttributes: [Value] = []

  public init(index: Int32 = 0, name: String = "", customAttributes: [Value] = []) {
    self.index = index
    self.name = name
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, index)
    out.put(2, name)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &index)
    case 2: field.read(into: &name)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Folders of contacts, with the version of their list.
public struct UserRelationshipGroupsWithVersion: Equatable, Sendable, WireMessage {
  public var userRelationshipGroups: [UserRelationshipGroup] = []
  public var lastUpdatedDate: Int64? = nil

  public init(userRelationshipGroups: [UserRelationshipGroup] = [], lastUpdatedDate: Int64? = nil) {
    self.userRelationshipGroups = userRelationshipGroups
    self.lastUpdatedDate = lastUpdatedDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userRelationshipGroups)
    out.put(2, lastUpdatedDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userRelationshipGroups)
    case 2: field.read(into: &lastUpdatedDate)
    default: break
    }
  }
}

/// Asks a user to become a friend.
public struct CreateFriendRequestRequest: Equatable, Sendable, WireMessage {
  public var recipientId: Int64 = 0
  public var content: String = ""
  public var customAttributes: [Value] = []

  public init(recipientId: Int64 = 0, content: String = "", customAttributes: [Value] = []) {
    self.recipientId = recipientId
    self.content = content
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, recipientId)
    out.put(2, content)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &recipientId)
    case 2: field.read(into: &content)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Takes back a pending friend request.
public struct DeleteFriendRequestRequest: Equatable, Sendable, WireMessage {
  public var requestId: Int64 = 0
  public var customAttributes: [Value] = []

  public init(requestId: Int64 = 0, customAttributes: [Value] = []) {
    self.requestId = requestId
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, requestId)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &requestId)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists the friend requests that I sent or received.
public struct QueryFriendRequestsRequest: Equatable, Sendable, WireMessage {
  public var areSentByMe: Bool = false
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(areSentByMe: Bool = false, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.areSentByMe = areSentByMe
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, areSentByMe)
    out.put(2, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &areSentByMe)
    case 2: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Replies to a friend request.
public struct UpdateFriendRequestRequest: Equatable, Sendable, WireMessage {
  public var requestId: Int64 = 0
  public var responseAction: ResponseAction = .init(rawValue: 0)
  public var reason: String? = nil
  public var customAttributes: [Value] = []

  public init(requestId: Int64 = 0, responseAction: ResponseAction = .init(rawValue: 0), reason: String? = nil, customAttributes: [Value] = []) {
    self.requestId = requestId
    self.responseAction = responseAction
    self.reason = reason
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, requestId)
    out.put(2, responseAction)
    out.put(3, reason)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &requestId)
    case 2: field.read(into: &responseAction)
    case 3: field.read(into: &reason)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Adds a contact or a block.
public struct CreateRelationshipRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64 = 0
  public var blocked: Bool = false
  public var groupIndex: Int32? = nil
  public var name: String? = nil
  public var customAttributes: [Value] = []

  public init(userId: Int64 = 0, blocked: Bool = false, groupIndex: Int32? = nil, name: String? = nil, customAttributes: [Value] = []) {
    self.userId = userId
    self.blocked = blocked
    self.groupIndex = groupIndex
    self.name = name
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, blocked)
    out.put(3, groupIndex)
    out.put(4, name)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &blocked)
    case 3: field.read(into: &groupIndex)
    case 4: field.read(into: &name)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Removes a relationship, or only its place in one folder.
public struct DeleteRelationshipRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64 = 0
  public var groupIndex: Int32? = nil
  public var targetGroupIndex: Int32? = nil
  public var customAttributes: [Value] = []

  public init(userId: Int64 = 0, groupIndex: Int32? = nil, targetGroupIndex: Int32? = nil, customAttributes: [Value] = []) {
    self.userId = userId
    self.groupIndex = groupIndex
    self.targetGroupIndex = targetGroupIndex
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupIndex)
    out.put(3, targetGroupIndex)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupIndex)
    case 3: field.read(into: &targetGroupIndex)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists the ids of my contacts and blocks.
public struct QueryRelatedUserIdsRequest: Equatable, Sendable, WireMessage {
  public var blocked: Bool? = nil
  public var groupIndexes: [Int32] = []
  public var lastUpdatedDate: Int64? = nil
  public var userIdsForCommonRelationships: [Int64] = []
  public var customAttributes: [Value] = []

  public init(blocked: Bool? = nil, groupIndexes: [Int32] = [], lastUpdatedDate: Int64? = nil, userIdsForCommonRelationships: [Int64] = [], customAttributes: [Value] = []) {
    self.blocked = blocked
    self.groupIndexes = groupIndexes
    self.lastUpdatedDate = lastUpdatedDate
    self.userIdsForCommonRelationships = userIdsForCommonRelationships
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, blocked)
    out.put(2, groupIndexes)
    out.put(3, lastUpdatedDate)
    out.put(4, userIdsForCommonRelationships)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &blocked)
    case 2: field.read(into: &groupIndexes)
    case 3: field.read(into: &lastUpdatedDate)
    case 4: field.read(into: &userIdsForCommonRelationships)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists my contacts and blocks.
public struct QueryRelationshipsRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []
  public var blocked: Bool? = nil
  public var groupIndexes: [Int32] = []
  public var lastUpdatedDate: Int64? = nil
  public var userIdsForCommonRelationships: [Int64] = []
  public var customAttributes: [Value] = []

  public init(userIds: [Int64] = [], blocked: Bool? = nil, groupIndexes: [Int32] = [], lastUpdatedDate: Int64? = nil, userIdsForCommonRelationships: [Int64] = [], customAttributes: [Value] = []) {
    self.userIds = userIds
    self.blocked = blocked
    self.groupIndexes = groupIndexes
    self.lastUpdatedDate = lastUpdatedDate
    self.userIdsForCommonRelationships = userIdsForCommonRelationships
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
    out.put(2, blocked)
    out.put(3, groupIndexes)
    out.put(4, lastUpdatedDate)
    out.put(5, userIdsForCommonRelationships)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    case 2: field.read(into: &blocked)
    case 3: field.read(into: &groupIndexes)
    case 4: field.read(into: &lastUpdatedDate)
    case 5: field.read(into: &userIdsForCommonRelationships)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Renames, blocks, unblocks or moves a contact.
public struct UpdateRelationshipRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64 = 0
  public var blocked: Bool? = nil
  public var newGroupIndex: Int32? = nil
  public var deleteGroupIndex: Int32? = nil
  public var name: String? = nil
  public var note: String? = nil
  public var customAttributes: [Value] = []

  public init(userId: Int64 = 0, blocked: Bool? = nil, newGroupIndex: Int32? = nil, deleteGroupIndex: Int32? = nil, name: String? = nil, note: String? = nil, customAttributes: [Value] = []) {
    self.userId = userId
    self.blocked = blocked
    self.newGroupIndex = newGroupIndex
    self.deleteGroupIndex = deleteGroupIndex
    self.name = name
    self.note = note
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, blocked)
    out.put(3, newGroupIndex)
    out.put(4, deleteGroupIndex)
    out.put(5, name)
    out.put(6, note)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &blocked)
    case 3: field.read(into: &newGroupIndex)
    case 4: field.read(into: &deleteGroupIndex)
    case 5: field.read(into: &name)
    case 6: field.read(into: &note)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Makes a folder of contacts.
public struct CreateRelationshipGroupRequest: Equatable, Sendable, WireMessage {
  public var name: String = ""
  public var customAttributes: [Value] = []

  public init(name: String = "", customAttributes: [Value] = []) {
    self.name = name
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, name)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &name)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Removes a folder and moves its contacts to another.
public struct DeleteRelationshipGroupRequest: Equatable, Sendable, WireMessage {
  public var groupIndex: Int32 = 0
  public var targetGroupIndex: Int32? = nil
  public var customAttributes: [Value] = []

  public init(groupIndex: Int32 = 0, targetGroupIndex: Int32? = nil, customAttributes: [Value] = []) {
    self.groupIndex = groupIndex
    self.targetGroupIndex = targetGroupIndex
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupIndex)
    out.put(2, targetGroupIndex)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupIndex)
    case 2: field.read(into: &targetGroupIndex)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Defined by Turms, but no request kind carries it.
public struct DeleteRelationshipGroupMemberRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64 = 0
  public var groupIndex: Int32 = 0
  public var targetGroupIndex: Int32? = nil
  public var customAttributes: [Value] = []

  public init(userId: Int64 = 0, groupIndex: Int32 = 0, targetGroupIndex: Int32? = nil, customAttributes: [Value] = []) {
    self.userId = userId
    self.groupIndex = groupIndex
    self.targetGroupIndex = targetGroupIndex
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupIndex)
    out.put(3, targetGroupIndex)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupIndex)
    case 3: field.read(into: &targetGroupIndex)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists my folders of contacts.
public struct QueryRelationshipGroupsRequest: Equatable, Sendable, WireMessage {
  public var lastUpdatedDate: Int64? = nil
  public var customAttributes: [Value] = []

  public init(lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) {
    self.lastUpdatedDate = lastUpdatedDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, lastUpdatedDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &lastUpdatedDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Renames a folder of contacts.
public struct UpdateRelationshipGroupRequest: Equatable, Sendable, WireMessage {
  public var groupIndex: Int32 = 0
  public var newName: String = ""
  public var customAttributes: [Value] = []

  public init(groupIndex: Int32 = 0, newName: String = "", customAttributes: [Value] = []) {
    self.groupIndex = groupIndex
    self.newName = newName
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, groupIndex)
    out.put(2, newName)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &groupIndex)
    case 2: field.read(into: &newName)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Logs in. `version` is 1.
public struct CreateSessionRequest: Equatable, Sendable, WireMessage {
  public var version: Int32 = 0
  public var userId: Int64 = 0
  public var password: String? = nil
  public var userStatus: UserStatus? = nil
  public var deviceType: DeviceType = .init(rawValue: 0)
  public var deviceDetails: [String: String] = [:]
  public var location: UserLocation? = nil
  public var customAttributes: [Value] = []
  public var resumeToken: Data? = nil
  public var wantsResumeToken: Bool = false
  public var asksForSync: Bool = false

  public init(version: Int32 = 0, userId: Int64 = 0, password: String? = nil, userStatus: UserStatus? = nil, deviceType: DeviceType = .init(rawValue: 0), deviceDetails: [String: String] = [:], location: UserLocation? = nil, customAttributes: [Value] = [], resumeToken: Data? = nil, wantsResumeToken: Bool = false, asksForSync: Bool = false) {
    self.version = version
    self.userId = userId
    self.password = password
    self.userStatus = userStatus
    self.deviceType = deviceType
    self.deviceDetails = deviceDetails
    self.location = location
    self.customAttributes = customAttributes
    self.resumeToken = resumeToken
    self.wantsResumeToken = wantsResumeToken
    self.asksForSync = asksForSync
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, version)
    out.put(2, userId)
    out.put(3, password)
    out.put(4, userStatus)
    out.put(5, deviceType)
    out.put(6, deviceDetails)
    out.put(7, location)
    out.put(15, customAttributes)
    out.put(100, resumeToken)
    out.put(101, wantsResumeToken)
    out.put(102, asksForSync)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &version)
    case 2: field.read(into: &userId)
    case 3: field.read(into: &password)
    case 4: field.read(into: &userStatus)
    case 5: field.read(into: &deviceType)
    case 6: field.read(into: &deviceDetails)
    case 7: field.read(into: &location)
    case 15: field.read(into: &customAttributes)
    case 100: field.read(into: &resumeToken)
    case 101: field.read(into: &wantsResumeToken)
    case 102: field.read(into: &asksForSync)
    default: break
    }
  }
}

/// Logs out. A close status comes in place of a response.
public struct DeleteSessionRequest: Equatable, Sendable, WireMessage {
  public var customAttributes: [Value] = []

  public init(customAttributes: [Value] = []) {
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Sent just before the response to a login.
public struct UserSession: Equatable, Sendable, WireMessage {
  public var sessionId: String = ""
  public var serverId: String = ""
  public var customAttributes: [Value] = []
  public var resumeToken: Data? = nil
  public var hasSync: Bool = false
  public var resumeTokenSeconds: Int32 = 0

  public init(sessionId: String = "", serverId: String = "", customAttributes: [Value] = [], resumeToken: Data? = nil, hasSync: Bool = false, resumeTokenSeconds: Int32 = 0) {
    self.sessionId = sessionId
    self.serverId = serverId
    self.customAttributes = customAttributes
    self.resumeToken = resumeToken
    self.hasSync = hasSync
    self.resumeTokenSeconds = resumeTokenSeconds
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, sessionId)
    out.put(2, serverId)
    out.put(15, customAttributes)
    out.put(100, resumeToken)
    out.put(101, hasSync)
    out.put(102, resumeTokenSeconds)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &sessionId)
    case 2: field.read(into: &serverId)
    case 15: field.read(into: &customAttributes)
    case 100: field.read(into: &resumeToken)
    case 101: field.read(into: &hasSync)
    case 102: field.read(into: &resumeTokenSeconds)
    default: break
    }
  }
}

/// A stored file.
public struct StorageResourceInfo: Equatable, Sendable, WireMessage {
  public var idNum: Int64? = nil
  public var idStr: String? = nil
  public var name: String? = nil
  public var mediaType: String? = nil
  public var uploaderId: Int64 = 0
  public var creationDate: Int64 = 0
  public var customAttributes: [Value] = []

  public init(idNum: Int64? = nil, idStr: String? = nil, name: String? = nil, mediaType: String? = nil, uploaderId: Int64 = 0, creationDate: Int64 = 0, customAttributes: [Value] = []) {
    self.idNum = idNum
    self.idStr = idStr
    self.name = name
    self.mediaType = mediaType
    self.uploaderId = uploaderId
    self.creationDate = creationDate
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, idNum)
    out.put(2, idStr)
    out.put(3, name)
    out.put(4, mediaType)
    out.put(5, uploaderId)
    out.put(6, creationDate)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &idNum)
    case 2: field.read(into: &idStr)
    case 3: field.read(into: &name)
    case 4: field.read(into: &mediaType)
    case 5: field.read(into: &uploaderId)
    case 6: field.read(into: &creationDate)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// The result of a query for attachments.
public struct StorageResourceInfos: Equatable, Sendable, WireMessage {
  public var infos: [StorageResourceInfo] = []

  public init(infos: [StorageResourceInfo] = []) {
    self.infos = infos
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, infos)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &infos)
    default: break
    }
  }
}

/// Deletes a file.
public struct DeleteResourceRequest: Equatable, Sendable, WireMessage {
  public var type: StorageResourceType = .init(rawValue: 0)
  public var idNum: Int64? = nil
  public var idStr: String? = nil
  public var customAttributes: [Value] = []

  public init(type: StorageResourceType = .init(rawValue: 0), idNum: Int64? = nil, idStr: String? = nil, customAttributes: [Value] = []) {
    self.type = type
    self.idNum = idNum
    self.idStr = idStr
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, type)
    out.put(2, idNum)
    out.put(3, idStr)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &type)
    case 2: field.read(into: &idNum)
    case 3: field.read(into: &idStr)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Asks where to download a file.
public struct QueryResourceDownloadInfoRequest: Equatable, Sendable, WireMessage {
  public var type: StorageResourceType = .init(rawValue: 0)
  public var idNum: Int64? = nil
  public var idStr: String? = nil
  public var customAttributes: [Value] = []

  public init(type: StorageResourceType = .init(rawValue: 0), idNum: Int64? = nil, idStr: String? = nil, customAttributes: [Value] = []) {
    self.type = type
    self.idNum = idNum
    self.idStr = idStr
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, type)
    out.put(2, idNum)
    out.put(3, idStr)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &type)
    case 2: field.read(into: &idNum)
    case 3: field.read(into: &idStr)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Asks where to upload a file.
public struct QueryResourceUploadInfoRequest: Equatable, Sendable, WireMessage {
  public var type: StorageResourceType = .init(rawValue: 0)
  public var idNum: Int64? = nil
  public var idStr: String? = nil
  public var name: String? = nil
  public var mediaType: String? = nil
  public var customAttributes: [Value] = []

  public init(type: StorageResourceType = .init(rawValue: 0), idNum: Int64? = nil, idStr: String? = nil, name: String? = nil, mediaType: String? = nil, customAttributes: [Value] = []) {
    self.type = type
    self.idNum = idNum
    self.idStr = idStr
    self.name = name
    self.mediaType = mediaType
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, type)
    out.put(2, idNum)
    out.put(3, idStr)
    out.put(4, name)
    out.put(5, mediaType)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &type)
    case 2: field.read(into: &idNum)
    case 3: field.read(into: &idStr)
    case 4: field.read(into: &name)
    case 5: field.read(into: &mediaType)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Lists the attachments shared with me or by me.
public struct QueryMessageAttachmentInfosRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []
  public var groupIds: [Int64] = []
  public var creationDateStart: Int64? = nil
  public var creationDateEnd: Int64? = nil
  public var inPrivateConversation: Bool? = nil
  public var areSharedByMe: Bool? = nil
  public var customAttributes: [Value] = []

  public init(userIds: [Int64] = [], groupIds: [Int64] = [], creationDateStart: Int64? = nil, creationDateEnd: Int64? = nil, inPrivateConversation: Bool? = nil, areSharedByMe: Bool? = nil, customAttributes: [Value] = []) {
    self.userIds = userIds
    self.groupIds = groupIds
    self.creationDateStart = creationDateStart
    self.creationDateEnd = creationDateEnd
    self.inPrivateConversation = inPrivateConversation
    self.areSharedByMe = areSharedByMe
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
    out.put(2, groupIds)
    out.put(3, creationDateStart)
    out.put(4, creationDateEnd)
    out.put(5, inPrivateConversation)
    out.put(6, areSharedByMe)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    case 2: field.read(into: &groupIds)
    case 3: field.read(into: &creationDateStart)
    case 4: field.read(into: &creationDateEnd)
    case 5: field.read(into: &inPrivateConversation)
    case 6: field.read(into: &areSharedByMe)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Shares an attachment, or stops sharing it.
public struct UpdateMessageAttachmentInfoRequest: Equatable, Sendable, WireMessage {
  public var attachmentIdNum: Int64? = nil
  public var attachmentIdStr: String? = nil
  public var userIdToShareWith: Int64? = nil
  public var userIdToUnshareWith: Int64? = nil
  public var groupIdToShareWith: Int64? = nil
  public var groupIdToUnshareWith: Int64? = nil
  public var customAttributes: [Value] = []

  public init(attachmentIdNum: Int64? = nil, attachmentIdStr: String? = nil, userIdToShareWith: Int64? = nil, userIdToUnshareWith: Int64? = nil, groupIdToShareWith: Int64? = nil, groupIdToUnshareWith: Int64? = nil, customAttributes: [Value] = []) {
    self.attachmentIdNum = attachmentIdNum
    self.attachmentIdStr = attachmentIdStr
    self.userIdToShareWith = userIdToShareWith
    self.userIdToUnshareWith = userIdToUnshareWith
    self.groupIdToShareWith = groupIdToShareWith
    self.groupIdToUnshareWith = groupIdToUnshareWith
    self.customAttributes = customAttributes
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, attachmentIdNum)
    out.put(2, attachmentIdStr)
    out.put(3, userIdToShareWith)
    out.put(4, userIdToUnshareWith)
    out.put(5, groupIdToShareWith)
    out.put(6, groupIdToUnshareWith)
    out.put(15, customAttributes)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &attachmentIdNum)
    case 2: field.read(into: &attachmentIdStr)
    case 3: field.read(into: &userIdToShareWith)
    case 4: field.read(into: &userIdToUnshareWith)
    case 5: field.read(into: &groupIdToShareWith)
    case 6: field.read(into: &groupIdToUnshareWith)
    case 15: field.read(into: &customAttributes)
    default: break
    }
  }
}

/// Messages, and the cursor for what follows. `reset` says that the given cursor is void.
public struct MessagePage: Equatable, Sendable, WireMessage {
  public var messages: [Message] = []
  public var cursor: Data = Data()
  public var hasMore: Bool = false
  public var reset: Bool = false

  public init(messages: [Message] = [], cursor: Data = Data(), hasMore: Bool = false, reset: Bool = false) {
    self.messages = messages
    self.cursor = cursor
    self.hasMore = hasMore
    self.reset = reset
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, messages)
    out.put(2, cursor)
    out.put(3, hasMore)
    out.put(4, reset)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &messages)
    case 2: field.read(into: &cursor)
    case 3: field.read(into: &hasMore)
    case 4: field.read(into: &reset)
    default: break
    }
  }
}

/// One row of the conversation list.
public struct ConversationSummary: Equatable, Sendable, WireMessage {
  public var userId: Int64? = nil
  public var groupId: Int64? = nil
  public var lastMessage: Message? = nil
  public var unreadCount: Int32 = 0
  public var readDate: Int64? = nil

  public init(userId: Int64? = nil, groupId: Int64? = nil, lastMessage: Message? = nil, unreadCount: Int32 = 0, readDate: Int64? = nil) {
    self.userId = userId
    self.groupId = groupId
    self.lastMessage = lastMessage
    self.unreadCount = unreadCount
    self.readDate = readDate
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupId)
    out.put(3, lastMessage)
    out.put(4, unreadCount)
    out.put(5, readDate)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupId)
    case 3: field.read(into: &lastMessage)
    case 4: field.read(into: &unreadCount)
    case 5: field.read(into: &readDate)
    default: break
    }
  }
}

/// Conversations, latest first, and the cursor for what follows.
public struct ConversationList: Equatable, Sendable, WireMessage {
  public var conversations: [ConversationSummary] = []
  public var cursor: Data = Data()
  public var hasMore: Bool = false

  public init(conversations: [ConversationSummary] = [], cursor: Data = Data(), hasMore: Bool = false) {
    self.conversations = conversations
    self.cursor = cursor
    self.hasMore = hasMore
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, conversations)
    out.put(2, cursor)
    out.put(3, hasMore)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &conversations)
    case 2: field.read(into: &cursor)
    case 3: field.read(into: &hasMore)
    default: break
    }
  }
}

/// Fetches what changed for me after a cursor.
public struct SyncMessagesRequest: Equatable, Sendable, WireMessage {
  public var cursor: Data? = nil
  public var maxCount: Int32? = nil

  public init(cursor: Data? = nil, maxCount: Int32? = nil) {
    self.cursor = cursor
    self.maxCount = maxCount
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, cursor)
    out.put(2, maxCount)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &cursor)
    case 2: field.read(into: &maxCount)
    default: break
    }
  }
}

/// Lists my conversations with their unread counts.
public struct QueryConversationListRequest: Equatable, Sendable, WireMessage {
  public var cursor: Data? = nil
  public var maxCount: Int32? = nil

  public init(cursor: Data? = nil, maxCount: Int32? = nil) {
    self.cursor = cursor
    self.maxCount = maxCount
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, cursor)
    out.put(2, maxCount)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &cursor)
    case 2: field.read(into: &maxCount)
    default: break
    }
  }
}

/// Pages through one conversation, both directions, newest first.
public struct QueryHistoryRequest: Equatable, Sendable, WireMessage {
  public var userId: Int64? = nil
  public var groupId: Int64? = nil
  public var cursor: Data? = nil
  public var maxCount: Int32? = nil

  public init(userId: Int64? = nil, groupId: Int64? = nil, cursor: Data? = nil, maxCount: Int32? = nil) {
    self.userId = userId
    self.groupId = groupId
    self.cursor = cursor
    self.maxCount = maxCount
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userId)
    out.put(2, groupId)
    out.put(3, cursor)
    out.put(4, maxCount)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userId)
    case 2: field.read(into: &groupId)
    case 3: field.read(into: &cursor)
    case 4: field.read(into: &maxCount)
    default: break
    }
  }
}

/// Replaces the users whose status this session follows.
public struct WatchPresenceRequest: Equatable, Sendable, WireMessage {
  public var userIds: [Int64] = []

  public init(userIds: [Int64] = []) {
    self.userIds = userIds
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, userIds)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &userIds)
    default: break
    }
  }
}

/// Everything that a client sends, but for the empty heartbeat. `request_id` must be positive.
public struct TurmsRequest: Equatable, Sendable, WireMessage {
  public var requestId: Int64? = nil
  public var customAttributes: [Value] = []
  public var createSessionRequest: CreateSessionRequest? = nil
  public var deleteSessionRequest: DeleteSessionRequest? = nil
  public var queryConversationsRequest: QueryConversationsRequest? = nil
  public var updateConversationRequest: UpdateConversationRequest? = nil
  public var updateTypingStatusRequest: UpdateTypingStatusRequest? = nil
  public var createMessageRequest: CreateMessageRequest? = nil
  public var queryMessagesRequest: QueryMessagesRequest? = nil
  public var updateMessageRequest: UpdateMessageRequest? = nil
  public var createGroupMembersRequest: CreateGroupMembersRequest? = nil
  public var deleteGroupMembersRequest: DeleteGroupMembersRequest? = nil
  public var queryGroupMembersRequest: QueryGroupMembersRequest? = nil
  public var updateGroupMemberRequest: UpdateGroupMemberRequest? = nil
  public var queryUserProfilesRequest: QueryUserProfilesRequest? = nil
  public var queryNearbyUsersRequest: QueryNearbyUsersRequest? = nil
  public var queryUserOnlineStatusesRequest: QueryUserOnlineStatusesRequest? = nil
  public var updateUserLocationRequest: UpdateUserLocationRequest? = nil
  public var updateUserOnlineStatusRequest: UpdateUserOnlineStatusRequest? = nil
  public var updateUserRequest: UpdateUserRequest? = nil
  public var updateUserSettingsRequest: UpdateUserSettingsRequest? = nil
  public var deleteUserSettingsRequest: DeleteUserSettingsRequest? = nil
  public var queryUserSettingsRequest: QueryUserSettingsRequest? = nil
  public var createFriendRequestRequest: CreateFriendRequestRequest? = nil
  public var createRelationshipGroupRequest: CreateRelationshipGroupRequest? = nil
  public var createRelationshipRequest: CreateRelationshipRequest? = nil
  public var deleteFriendRequestRequest: DeleteFriendRequestRequest? = nil
  public var deleteRelationshipGroupRequest: DeleteRelationshipGroupRequest? = nil
  public var deleteRelationshipRequest: DeleteRelationshipRequest? = nil
  public var queryFriendRequestsRequest: QueryFriendRequestsRequest? = nil
  public var queryRelatedUserIdsRequest: QueryRelatedUserIdsRequest? = nil
  public var queryRelationshipGroupsRequest: QueryRelationshipGroupsRequest? = nil
  public var queryRelationshipsRequest: QueryRelationshipsRequest? = nil
  public var updateFriendRequestRequest: UpdateFriendRequestRequest? = nil
  public var updateRelationshipGroupRequest: UpdateRelationshipGroupRequest? = nil
  public var updateRelationshipRequest: UpdateRelationshipRequest? = nil
  public var createGroupRequest: CreateGroupRequest? = nil
  public var deleteGroupRequest: DeleteGroupRequest? = nil
  public var queryGroupsRequest: QueryGroupsRequest? = nil
  public var queryJoinedGroupIdsRequest: QueryJoinedGroupIdsRequest? = nil
  public var queryJoinedGroupInfosRequest: QueryJoinedGroupInfosRequest? = nil
  public var updateGroupRequest: UpdateGroupRequest? = nil
  public var createGroupBlockedUserRequest: CreateGroupBlockedUserRequest? = nil
  public var deleteGroupBlockedUserRequest: DeleteGroupBlockedUserRequest? = nil
  public var queryGroupBlockedUserIdsRequest: QueryGroupBlockedUserIdsRequest? = nil
  public var queryGroupBlockedUserInfosRequest: QueryGroupBlockedUserInfosRequest? = nil
  public var checkGroupJoinQuestionsAnswersRequest: CheckGroupJoinQuestionsAnswersRequest? = nil
  public var createGroupInvitationRequest: CreateGroupInvitationRequest? = nil
  public var createGroupJoinRequestRequest: CreateGroupJoinRequestRequest? = nil
  public var createGroupJoinQuestionsRequest: CreateGroupJoinQuestionsRequest? = nil
  public var deleteGroupInvitationRequest: DeleteGroupInvitationRequest? = nil
  public var deleteGroupJoinRequestRequest: DeleteGroupJoinRequestRequest? = nil
  public var deleteGroupJoinQuestionsRequest: DeleteGroupJoinQuestionsRequest? = nil
  public var queryGroupInvitationsRequest: QueryGroupInvitationsRequest? = nil
  public var queryGroupJoinRequestsRequest: QueryGroupJoinRequestsRequest? = nil
  public var queryGroupJoinQuestionsRequest: QueryGroupJoinQuestionsRequest? = nil
  public var updateGroupInvitationRequest: UpdateGroupInvitationRequest? = nil
  public var updateGroupJoinQuestionRequest: UpdateGroupJoinQuestionRequest? = nil
  public var updateGroupJoinRequestRequest: UpdateGroupJoinRequestRequest? = nil
  public var createMeetingRequest: CreateMeetingRequest? = nil
  public var deleteMeetingRequest: DeleteMeetingRequest? = nil
  public var queryMeetingsRequest: QueryMeetingsRequest? = nil
  public var updateMeetingRequest: UpdateMeetingRequest? = nil
  public var updateMeetingInvitationRequest: UpdateMeetingInvitationRequest? = nil
  public var deleteResourceRequest: DeleteResourceRequest? = nil
  public var queryResourceDownloadInfoRequest: QueryResourceDownloadInfoRequest? = nil
  public var queryResourceUploadInfoRequest: QueryResourceUploadInfoRequest? = nil
  public var queryMessageAttachmentInfosRequest: QueryMessageAttachmentInfosRequest? = nil
  public var updateMessageAttachmentInfoRequest: UpdateMessageAttachmentInfoRequest? = nil
  public var deleteConversationSettingsRequest: DeleteConversationSettingsRequest? = nil
  public var queryConversationSettingsRequest: QueryConversationSettingsRequest? = nil
  public var updateConversationSettingsRequest: UpdateConversationSettingsRequest? = nil
  public var createMessageReactionsRequest: CreateMessageReactionsRequest? = nil
  public var deleteMessageReactionsRequest: DeleteMessageReactionsRequest? = nil
  public var syncMessagesRequest: SyncMessagesRequest? = nil
  public var queryConversationListRequest: QueryConversationListRequest? = nil
  public var queryHistoryRequest: QueryHistoryRequest? = nil
  public var watchPresenceRequest: WatchPresenceRequest? = nil

  public init(requestId: Int64? = nil, customAttributes: [Value] = [], createSessionRequest: CreateSessionRequest? = nil, deleteSessionRequest: DeleteSessionRequest? = nil, queryConversationsRequest: QueryConversationsRequest? = nil, updateConversationRequest: UpdateConversationRequest? = nil, updateTypingStatusRequest: UpdateTypingStatusRequest? = nil, createMessageRequest: CreateMessageRequest? = nil, queryMessagesRequest: QueryMessagesRequest? = nil, updateMessageRequest: UpdateMessageRequest? = nil, createGroupMembersRequest: CreateGroupMembersRequest? = nil, deleteGroupMembersRequest: DeleteGroupMembersRequest? = nil, queryGroupMembersRequest: QueryGroupMembersRequest? = nil, updateGroupMemberRequest: UpdateGroupMemberRequest? = nil, queryUserProfilesRequest: QueryUserProfilesRequest? = nil, queryNearbyUsersRequest: QueryNearbyUsersRequest? = nil, queryUserOnlineStatusesRequest: QueryUserOnlineStatusesRequest? = nil, updateUserLocationRequest: UpdateUserLocationRequest? = nil, updateUserOnlineStatusRequest: UpdateUserOnlineStatusRequest? = nil, updateUserRequest: UpdateUserRequest? = nil, updateUserSettingsRequest: UpdateUserSettingsRequest? = nil, deleteUserSettingsRequest: DeleteUserSettingsRequest? = nil, queryUserSettingsRequest: QueryUserSettingsRequest? = nil, createFriendRequestRequest: CreateFriendRequestRequest? = nil, createRelationshipGroupRequest: CreateRelationshipGroupRequest? = nil, createRelationshipRequest: CreateRelationshipRequest? = nil, deleteFriendRequestRequest: DeleteFriendRequestRequest? = nil, deleteRelationshipGroupRequest: DeleteRelationshipGroupRequest? = nil, deleteRelationshipRequest: DeleteRelationshipRequest? = nil, queryFriendRequestsRequest: QueryFriendRequestsRequest? = nil, queryRelatedUserIdsRequest: QueryRelatedUserIdsRequest? = nil, queryRelationshipGroupsRequest: QueryRelationshipGroupsRequest? = nil, queryRelationshipsRequest: QueryRelationshipsRequest? = nil, updateFriendRequestRequest: UpdateFriendRequestRequest? = nil, updateRelationshipGroupRequest: UpdateRelationshipGroupRequest? = nil, updateRelationshipRequest: UpdateRelationshipRequest? = nil, createGroupRequest: CreateGroupRequest? = nil, deleteGroupRequest: DeleteGroupRequest? = nil, queryGroupsRequest: QueryGroupsRequest? = nil, queryJoinedGroupIdsRequest: QueryJoinedGroupIdsRequest? = nil, queryJoinedGroupInfosRequest: QueryJoinedGroupInfosRequest? = nil, updateGroupRequest: UpdateGroupRequest? = nil, createGroupBlockedUserRequest: CreateGroupBlockedUserRequest? = nil, deleteGroupBlockedUserRequest: DeleteGroupBlockedUserRequest? = nil, queryGroupBlockedUserIdsRequest: QueryGroupBlockedUserIdsRequest? = nil, queryGroupBlockedUserInfosRequest: QueryGroupBlockedUserInfosRequest? = nil, checkGroupJoinQuestionsAnswersRequest: CheckGroupJoinQuestionsAnswersRequest? = nil, createGroupInvitationRequest: CreateGroupInvitationRequest? = nil, createGroupJoinRequestRequest: CreateGroupJoinRequestRequest? = nil, createGroupJoinQuestionsRequest: CreateGroupJoinQuestionsRequest? = nil, deleteGroupInvitationRequest: DeleteGroupInvitationRequest? = nil, deleteGroupJoinRequestRequest: DeleteGroupJoinRequestRequest? = nil, deleteGroupJoinQuestionsRequest: DeleteGroupJoinQuestionsRequest? = nil, queryGroupInvitationsRequest: QueryGroupInvitationsRequest? = nil, queryGroupJoinRequestsRequest: QueryGroupJoinRequestsRequest? = nil, queryGroupJoinQuestionsRequest: QueryGroupJoinQuestionsRequest? = nil, updateGroupInvitationRequest: UpdateGroupInvitationRequest? = nil, updateGroupJoinQuestionRequest: UpdateGroupJoinQuestionRequest? = nil, updateGroupJoinRequestRequest: UpdateGroupJoinRequestRequest? = nil, createMeetingRequest: CreateMeetingRequest? = nil, deleteMeetingRequest: DeleteMeetingRequest? = nil, queryMeetingsRequest: QueryMeetingsRequest? = nil, updateMeetingRequest: UpdateMeetingRequest? = nil, updateMeetingInvitationRequest: UpdateMeetingInvitationRequest? = nil, deleteResourceRequest: DeleteResourceRequest? = nil, queryResourceDownloadInfoRequest: QueryResourceDownloadInfoRequest? = nil, queryResourceUploadInfoRequest: QueryResourceUploadInfoRequest? = nil, queryMessageAttachmentInfosRequest: QueryMessageAttachmentInfosRequest? = nil, updateMessageAttachmentInfoRequest: UpdateMessageAttachmentInfoRequest? = nil, deleteConversationSettingsRequest: DeleteConversationSettingsRequest? = nil, queryConversationSettingsRequest: QueryConversationSettingsRequest? = nil, updateConversationSettingsRequest: UpdateConversationSettingsRequest? = nil, createMessageReactionsRequest: CreateMessageReactionsRequest? = nil, deleteMessageReactionsRequest: DeleteMessageReactionsRequest? = nil, syncMessagesRequest: SyncMessagesRequest? = nil, queryConversationListRequest: QueryConversationListRequest? = nil, queryHistoryRequest: QueryHistoryRequest? = nil, watchPresenceRequest: WatchPresenceRequest? = nil) {
    self.requestId = requestId
    self.customAttributes = customAttributes
    self.createSessionRequest = createSessionRequest
    self.deleteSessionRequest = deleteSessionRequest
    self.queryConversationsRequest = queryConversationsRequest
    self.updateConversationRequest = updateConversationRequest
    self.updateTypingStatusRequest = updateTypingStatusRequest
    self.createMessageRequest = createMessageRequest
    self.queryMessagesRequest = queryMessagesRequest
    self.updateMessageRequest = updateMessageRequest
    self.createGroupMembersRequest = createGroupMembersRequest
    self.deleteGroupMembersRequest = deleteGroupMembersRequest
    self.queryGroupMembersRequest = queryGroupMembersRequest
    self.updateGroupMemberRequest = updateGroupMemberRequest
    self.queryUserProfilesRequest = queryUserProfilesRequest
    self.queryNearbyUsersRequest = queryNearbyUsersRequest
    self.queryUserOnlineStatusesRequest = queryUserOnlineStatusesRequest
    self.updateUserLocationRequest = updateUserLocationRequest
    self.updateUserOnlineStatusRequest = updateUserOnlineStatusRequest
    self.updateUserRequest = updateUserRequest
    self.updateUserSettingsRequest = updateUserSettingsRequest
    self.deleteUserSettingsRequest = deleteUserSettingsRequest
    self.queryUserSettingsRequest = queryUserSettingsRequest
    self.createFriendRequestRequest = createFriendRequestRequest
    self.createRelationshipGroupRequest = createRelationshipGroupRequest
    self.createRelationshipRequest = createRelationshipRequest
    self.deleteFriendRequestRequest = deleteFriendRequestRequest
    self.deleteRelationshipGroupRequest = deleteRelationshipGroupRequest
    self.deleteRelationshipRequest = deleteRelationshipRequest
    self.queryFriendRequestsRequest = queryFriendRequestsRequest
    self.queryRelatedUserIdsRequest = queryRelatedUserIdsRequest
    self.queryRelationshipGroupsRequest = queryRelationshipGroupsRequest
    self.queryRelationshipsRequest = queryRelationshipsRequest
    self.updateFriendRequestRequest = updateFriendRequestRequest
    self.updateRelationshipGroupRequest = updateRelationshipGroupRequest
    self.updateRelationshipRequest = updateRelationshipRequest
    self.createGroupRequest = createGroupRequest
    self.deleteGroupRequest = deleteGroupRequest
    self.queryGroupsRequest = queryGroupsRequest
    self.queryJoinedGroupIdsRequest = queryJoinedGroupIdsRequest
    self.queryJoinedGroupInfosRequest = queryJoinedGroupInfosRequest
    self.updateGroupRequest = updateGroupRequest
    self.createGroupBlockedUserRequest = createGroupBlockedUserRequest
    self.deleteGroupBlockedUserRequest = deleteGroupBlockedUserRequest
    self.queryGroupBlockedUserIdsRequest = queryGroupBlockedUserIdsRequest
    self.queryGroupBlockedUserInfosRequest = queryGroupBlockedUserInfosRequest
    self.checkGroupJoinQuestionsAnswersRequest = checkGroupJoinQuestionsAnswersRequest
    self.createGroupInvitationRequest = createGroupInvitationRequest
    self.createGroupJoinRequestRequest = createGroupJoinRequestRequest
    self.createGroupJoinQuestionsRequest = createGroupJoinQuestionsRequest
    self.deleteGroupInvitationRequest = deleteGroupInvitationRequest
    self.deleteGroupJoinRequestRequest = deleteGroupJoinRequestRequest
    self.deleteGroupJoinQuestionsRequest = deleteGroupJoinQuestionsRequest
    self.queryGroupInvitationsRequest = queryGroupInvitationsRequest
    self.queryGroupJoinRequestsRequest = queryGroupJoinRequestsRequest
    self.queryGroupJoinQuestionsRequest = queryGroupJoinQuestionsRequest
    self.updateGroupInvitationRequest = updateGroupInvitationRequest
    self.updateGroupJoinQuestionRequest = updateGroupJoinQuestionRequest
    self.updateGroupJoinRequestRequest = updateGroupJoinRequestRequest
    self.createMeetingRequest = createMeetingRequest
    self.deleteMeetingRequest = deleteMeetingRequest
    self.queryMeetingsRequest = queryMeetingsRequest
    self.updateMeetingRequest = updateMeetingRequest
    self.updateMeetingInvitationRequest = updateMeetingInvitationRequest
    self.deleteResourceRequest = deleteResourceRequest
    self.queryResourceDownloadInfoRequest = queryResourceDownloadInfoRequest
    self.queryResourceUploadInfoRequest = queryResourceUploadInfoRequest
    self.queryMessageAttachmentInfosRequest = queryMessageAttachmentInfosRequest
    self.updateMessageAttachmentInfoRequest = updateMessageAttachmentInfoRequest
    self.deleteConversationSettingsRequest = deleteConversationSettingsRequest
    self.queryConversationSettingsRequest = queryConversationSettingsRequest
    self.updateConversationSettingsRequest = updateConversationSettingsRequest
    self.createMessageReactionsRequest = createMessageReactionsRequest
    self.deleteMessageReactionsRequest = deleteMessageReactionsRequest
    self.syncMessagesRequest = syncMessagesRequest
    self.queryConversationListRequest = queryConversationListRequest
    self.queryHistoryRequest = queryHistoryRequest
    self.watchPresenceRequest = watchPresenceRequest
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, requestId)
    out.put(2, customAttributes)
    out.put(3, createSessionRequest)
    out.put(4, deleteSessionRequest)
    out.put(5, queryConversationsRequest)
    out.put(6, updateConversationRequest)
    out.put(7, updateTypingStatusRequest)
    out.put(8, createMessageRequest)
    out.put(9, queryMessagesRequest)
    out.put(10, updateMessageRequest)
    out.put(11, createGroupMembersRequest)
    out.put(12, deleteGroupMembersRequest)
    out.put(13, queryGroupMembersRequest)
    out.put(14, updateGroupMemberRequest)
    out.put(100, queryUserProfilesRequest)
    out.put(101, queryNearbyUsersRequest)
    out.put(102, queryUserOnlineStatusesRequest)
    out.put(103, updateUserLocationRequest)
    out.put(104, updateUserOnlineStatusRequest)
    out.put(105, updateUserRequest)
    out.put(106, updateUserSettingsRequest)
    out.put(107, deleteUserSettingsRequest)
    out.put(108, queryUserSettingsRequest)
    out.put(200, createFriendRequestRequest)
    out.put(201, createRelationshipGroupRequest)
    out.put(202, createRelationshipRequest)
    out.put(203, deleteFriendRequestRequest)
    out.put(204, deleteRelationshipGroupRequest)
    out.put(205, deleteRelationshipRequest)
    out.put(206, queryFriendRequestsRequest)
    out.put(207, queryRelatedUserIdsRequest)
    out.put(208, queryRelationshipGroupsRequest)
    out.put(209, queryRelationshipsRequest)
    out.put(210, updateFriendRequestRequest)
    out.put(211, updateRelationshipGroupRequest)
    out.put(212, updateRelationshipRequest)
    out.put(300, createGroupRequest)
    out.put(301, deleteGroupRequest)
    out.put(302, queryGroupsRequest)
    out.put(303, queryJoinedGroupIdsRequest)
    out.put(304, queryJoinedGroupInfosRequest)
    out.put(305, updateGroupRequest)
    out.put(400, createGroupBlockedUserRequest)
    out.put(401, deleteGroupBlockedUserRequest)
    out.put(402, queryGroupBlockedUserIdsRequest)
    out.put(403, queryGroupBlockedUserInfosRequest)
    out.put(500, checkGroupJoinQuestionsAnswersRequest)
    out.put(501, createGroupInvitationRequest)
    out.put(502, createGroupJoinRequestRequest)
    out.put(503, createGroupJoinQuestionsRequest)
    out.put(504, deleteGroupInvitationRequest)
    out.put(505, deleteGroupJoinRequestRequest)
    out.put(506, deleteGroupJoinQuestionsRequest)
    out.put(507, queryGroupInvitationsRequest)
    out.put(508, queryGroupJoinRequestsRequest)
    out.put(509, queryGroupJoinQuestionsRequest)
    out.put(510, updateGroupInvitationRequest)
    out.put(511, updateGroupJoinQuestionRequest)
    out.put(512, updateGroupJoinRequestRequest)
    out.put(900, createMeetingRequest)
    out.put(901, deleteMeetingRequest)
    out.put(902, queryMeetingsRequest)
    out.put(903, updateMeetingRequest)
    out.put(904, updateMeetingInvitationRequest)
    out.put(1000, deleteResourceRequest)
    out.put(1001, queryResourceDownloadInfoRequest)
    out.put(1002, queryResourceUploadInfoRequest)
    out.put(1003, queryMessageAttachmentInfosRequest)
    out.put(1004, updateMessageAttachmentInfoRequest)
    out.put(1100, deleteConversationSettingsRequest)
    out.put(1101, queryConversationSettingsRequest)
    out.put(1102, updateConversationSettingsRequest)
    out.put(1200, createMessageReactionsRequest)
    out.put(1201, deleteMessageReactionsRequest)
    out.put(2000, syncMessagesRequest)
    out.put(2001, queryConversationListRequest)
    out.put(2002, queryHistoryRequest)
    out.put(2003, watchPresenceRequest)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &requestId)
    case 2: field.read(into: &customAttributes)
    case 3: field.read(into: &createSessionRequest)
    case 4: field.read(into: &deleteSessionRequest)
    case 5: field.read(into: &queryConversationsRequest)
    case 6: field.read(into: &updateConversationRequest)
    case 7: field.read(into: &updateTypingStatusRequest)
    case 8: field.read(into: &createMessageRequest)
    case 9: field.read(into: &queryMessagesRequest)
    case 10: field.read(into: &updateMessageRequest)
    case 11: field.read(into: &createGroupMembersRequest)
    case 12: field.read(into: &deleteGroupMembersRequest)
    case 13: field.read(into: &queryGroupMembersRequest)
    case 14: field.read(into: &updateGroupMemberRequest)
    case 100: field.read(into: &queryUserProfilesRequest)
    case 101: field.read(into: &queryNearbyUsersRequest)
    case 102: field.read(into: &queryUserOnlineStatusesRequest)
    case 103: field.read(into: &updateUserLocationRequest)
    case 104: field.read(into: &updateUserOnlineStatusRequest)
    case 105: field.read(into: &updateUserRequest)
    case 106: field.read(into: &updateUserSettingsRequest)
    case 107: field.read(into: &deleteUserSettingsRequest)
    case 108: field.read(into: &queryUserSettingsRequest)
    case 200: field.read(into: &createFriendRequestRequest)
    case 201: field.read(into: &createRelationshipGroupRequest)
    case 202: field.read(into: &createRelationshipRequest)
    case 203: field.read(into: &deleteFriendRequestRequest)
    case 204: field.read(into: &deleteRelationshipGroupRequest)
    case 205: field.read(into: &deleteRelationshipRequest)
    case 206: field.read(into: &queryFriendRequestsRequest)
    case 207: field.read(into: &queryRelatedUserIdsRequest)
    case 208: field.read(into: &queryRelationshipGroupsRequest)
    case 209: field.read(into: &queryRelationshipsRequest)
    case 210: field.read(into: &updateFriendRequestRequest)
    case 211: field.read(into: &updateRelationshipGroupRequest)
    case 212: field.read(into: &updateRelationshipRequest)
    case 300: field.read(into: &createGroupRequest)
    case 301: field.read(into: &deleteGroupRequest)
    case 302: field.read(into: &queryGroupsRequest)
    case 303: field.read(into: &queryJoinedGroupIdsRequest)
    case 304: field.read(into: &queryJoinedGroupInfosRequest)
    case 305: field.read(into: &updateGroupRequest)
    case 400: field.read(into: &createGroupBlockedUserRequest)
    case 401: field.read(into: &deleteGroupBlockedUserRequest)
    case 402: field.read(into: &queryGroupBlockedUserIdsRequest)
    case 403: field.read(into: &queryGroupBlockedUserInfosRequest)
    case 500: field.read(into: &checkGroupJoinQuestionsAnswersRequest)
    case 501: field.read(into: &createGroupInvitationRequest)
    case 502: field.read(into: &createGroupJoinRequestRequest)
    case 503: field.read(into: &createGroupJoinQuestionsRequest)
    case 504: field.read(into: &deleteGroupInvitationRequest)
    case 505: field.read(into: &deleteGroupJoinRequestRequest)
    case 506: field.read(into: &deleteGroupJoinQuestionsRequest)
    case 507: field.read(into: &queryGroupInvitationsRequest)
    case 508: field.read(into: &queryGroupJoinRequestsRequest)
    case 509: field.read(into: &queryGroupJoinQuestionsRequest)
    case 510: field.read(into: &updateGroupInvitationRequest)
    case 511: field.read(into: &updateGroupJoinQuestionRequest)
    case 512: field.read(into: &updateGroupJoinRequestRequest)
    case 900: field.read(into: &createMeetingRequest)
    case 901: field.read(into: &deleteMeetingRequest)
    case 902: field.read(into: &queryMeetingsRequest)
    case 903: field.read(into: &updateMeetingRequest)
    case 904: field.read(into: &updateMeetingInvitationRequest)
    case 1000: field.read(into: &deleteResourceRequest)
    case 1001: field.read(into: &queryResourceDownloadInfoRequest)
    case 1002: field.read(into: &queryResourceUploadInfoRequest)
    case 1003: field.read(into: &queryMessageAttachmentInfosRequest)
    case 1004: field.read(into: &updateMessageAttachmentInfoRequest)
    case 1100: field.read(into: &deleteConversationSettingsRequest)
    case 1101: field.read(into: &queryConversationSettingsRequest)
    case 1102: field.read(into: &updateConversationSettingsRequest)
    case 1200: field.read(into: &createMessageReactionsRequest)
    case 1201: field.read(into: &deleteMessageReactionsRequest)
    case 2000: field.read(into: &syncMessagesRequest)
    case 2001: field.read(into: &queryConversationListRequest)
    case 2002: field.read(into: &queryHistoryRequest)
    case 2003: field.read(into: &watchPresenceRequest)
    default: break
    }
  }
}

/// Everything that the server sends: a response, another user's relayed request, or a close status.
public struct TurmsNotification: Equatable, Sendable, WireMessage {
  public var timestamp: Int64 = 0
  public var customAttributes: [Value] = []
  public var requestId: Int64? = nil
  public var code: Int32? = nil
  public var reason: String? = nil
  public var data: ResponseData? = nil
  public var requesterId: Int64? = nil
  public var closeStatus: Int32? = nil
  public var relayedRequest: TurmsRequest? = nil

  public init(timestamp: Int64 = 0, customAttributes: [Value] = [], requestId: Int64? = nil, code: Int32? = nil, reason: String? = nil, data: ResponseData? = nil, requesterId: Int64? = nil, closeStatus: Int32? = nil, relayedRequest: TurmsRequest? = nil) {
    self.timestamp = timestamp
    self.customAttributes = customAttributes
    self.requestId = requestId
    self.code = code
    self.reason = reason
    self.data = data
    self.requesterId = requesterId
    self.closeStatus = closeStatus
    self.relayedRequest = relayedRequest
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, timestamp)
    out.put(2, customAttributes)
    out.put(4, requestId)
    out.put(5, code)
    out.put(6, reason)
    out.put(7, data)
    out.put(10, requesterId)
    out.put(11, closeStatus)
    out.put(12, relayedRequest)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &timestamp)
    case 2: field.read(into: &customAttributes)
    case 4: field.read(into: &requestId)
    case 5: field.read(into: &code)
    case 6: field.read(into: &reason)
    case 7: field.read(into: &data)
    case 10: field.read(into: &requesterId)
    case 11: field.read(into: &closeStatus)
    case 12: field.read(into: &relayedRequest)
    default: break
    }
  }
}

/// What a response returns.
public struct ResponseData: Equatable, Sendable, WireMessage {
  public var long: Int64? = nil
  public var string: String? = nil
  public var longsWithVersion: LongsWithVersion? = nil
  public var stringsWithVersion: StringsWithVersion? = nil
  public var conversations: Conversations? = nil
  public var messages: Messages? = nil
  public var messagesWithTotalList: MessagesWithTotalList? = nil
  public var userSession: UserSession? = nil
  public var userInfosWithVersion: UserInfosWithVersion? = nil
  public var userOnlineStatuses: UserOnlineStatuses? = nil
  public var userFriendRequestsWithVersion: UserFriendRequestsWithVersion? = nil
  public var userRelationshipGroupsWithVersion: UserRelationshipGroupsWithVersion? = nil
  public var userRelationshipsWithVersion: UserRelationshipsWithVersion? = nil
  public var nearbyUsers: NearbyUsers? = nil
  public var groupInvitationsWithVersion: GroupInvitationsWithVersion? = nil
  public var groupJoinQuestionAnswerResult: GroupJoinQuestionsAnswerResult? = nil
  public var groupJoinRequestsWithVersion: GroupJoinRequestsWithVersion? = nil
  public var groupJoinQuestionsWithVersion: GroupJoinQuestionsWithVersion? = nil
  public var groupMembersWithVersion: GroupMembersWithVersion? = nil
  public var groupsWithVersion: GroupsWithVersion? = nil
  public var meetings: Meetings? = nil
  public var storageResourceInfos: StorageResourceInfos? = nil
  public var conversationSettingsList: ConversationSettingsList? = nil
  public var userSettings: UserSettings? = nil
  public var messagePage: MessagePage? = nil
  public var conversationList: ConversationList? = nil

  public init(long: Int64? = nil, string: String? = nil, longsWithVersion: LongsWithVersion? = nil, stringsWithVersion: StringsWithVersion? = nil, conversations: Conversations? = nil, messages: Messages? = nil, messagesWithTotalList: MessagesWithTotalList? = nil, userSession: UserSession? = nil, userInfosWithVersion: UserInfosWithVersion? = nil, userOnlineStatuses: UserOnlineStatuses? = nil, userFriendRequestsWithVersion: UserFriendRequestsWithVersion? = nil, userRelationshipGroupsWithVersion: UserRelationshipGroupsWithVersion? = nil, userRelationshipsWithVersion: UserRelationshipsWithVersion? = nil, nearbyUsers: NearbyUsers? = nil, groupInvitationsWithVersion: GroupInvitationsWithVersion? = nil, groupJoinQuestionAnswerResult: GroupJoinQuestionsAnswerResult? = nil, groupJoinRequestsWithVersion: GroupJoinRequestsWithVersion? = nil, groupJoinQuestionsWithVersion: GroupJoinQuestionsWithVersion? = nil, groupMembersWithVersion: GroupMembersWithVersion? = nil, groupsWithVersion: GroupsWithVersion? = nil, meetings: Meetings? = nil, storageResourceInfos: StorageResourceInfos? = nil, conversationSettingsList: ConversationSettingsList? = nil, userSettings: UserSettings? = nil, messagePage: MessagePage? = nil, conversationList: ConversationList? = nil) {
    self.long = long
    self.string = string
    self.longsWithVersion = longsWithVersion
    self.stringsWithVersion = stringsWithVersion
    self.conversations = conversations
    self.messages = messages
    self.messagesWithTotalList = messagesWithTotalList
    self.userSession = userSession
    self.userInfosWithVersion = userInfosWithVersion
    self.userOnlineStatuses = userOnlineStatuses
    self.userFriendRequestsWithVersion = userFriendRequestsWithVersion
    self.userRelationshipGroupsWithVersion = userRelationshipGroupsWithVersion
    self.userRelationshipsWithVersion = userRelationshipsWithVersion
    self.nearbyUsers = nearbyUsers
    self.groupInvitationsWithVersion = groupInvitationsWithVersion
    self.groupJoinQuestionAnswerResult = groupJoinQuestionAnswerResult
    self.groupJoinRequestsWithVersion = groupJoinRequestsWithVersion
    self.groupJoinQuestionsWithVersion = groupJoinQuestionsWithVersion
    self.groupMembersWithVersion = groupMembersWithVersion
    self.groupsWithVersion = groupsWithVersion
    self.meetings = meetings
    self.storageResourceInfos = storageResourceInfos
    self.conversationSettingsList = conversationSettingsList
    self.userSettings = userSettings
    self.messagePage = messagePage
    self.conversationList = conversationList
  }

  static var empty: Self { Self() }

  func writeFields(to out: inout [UInt8]) {
    out.put(1, long)
    out.put(2, string)
    out.put(3, longsWithVersion)
    out.put(4, stringsWithVersion)
    out.put(5, conversations)
    out.put(6, messages)
    out.put(7, messagesWithTotalList)
    out.put(8, userSession)
    out.put(9, userInfosWithVersion)
    out.put(10, userOnlineStatuses)
    out.put(11, userFriendRequestsWithVersion)
    out.put(12, userRelationshipGroupsWithVersion)
    out.put(13, userRelationshipsWithVersion)
    out.put(14, nearbyUsers)
    out.put(15, groupInvitationsWithVersion)
    out.put(16, groupJoinQuestionAnswerResult)
    out.put(17, groupJoinRequestsWithVersion)
    out.put(18, groupJoinQuestionsWithVersion)
    out.put(19, groupMembersWithVersion)
    out.put(20, groupsWithVersion)
    out.put(40, meetings)
    out.put(50, storageResourceInfos)
    out.put(200, conversationSettingsList)
    out.put(400, userSettings)
    out.put(2000, messagePage)
    out.put(2001, conversationList)
  }

  mutating func read(_ field: Field) {
    switch field.number {
    case 1: field.read(into: &long)
    case 2: field.read(into: &string)
    case 3: field.read(into: &longsWithVersion)
    case 4: field.read(into: &stringsWithVersion)
    case 5: field.read(into: &conversations)
    case 6: field.read(into: &messages)
    case 7: field.read(into: &messagesWithTotalList)
    case 8: field.read(into: &userSession)
    case 9: field.read(into: &userInfosWithVersion)
    case 10: field.read(into: &userOnlineStatuses)
    case 11: field.read(into: &userFriendRequestsWithVersion)
    case 12: field.read(into: &userRelationshipGroupsWithVersion)
    case 13: field.read(into: &userRelationshipsWithVersion)
    case 14: field.read(into: &nearbyUsers)
    case 15: field.read(into: &groupInvitationsWithVersion)
    case 16: field.read(into: &groupJoinQuestionAnswerResult)
    case 17: field.read(into: &groupJoinRequestsWithVersion)
    case 18: field.read(into: &groupJoinQuestionsWithVersion)
    case 19: field.read(into: &groupMembersWithVersion)
    case 20: field.read(into: &groupsWithVersion)
    case 40: field.read(into: &meetings)
    case 50: field.read(into: &storageResourceInfos)
    case 200: field.read(into: &conversationSettingsList)
    case 400: field.read(into: &userSettings)
    case 2000: field.read(into: &messagePage)
    case 2001: field.read(into: &conversationList)
    default: break
    }
  }
}

extension TurmsClient {
  /// Logs in. `version` is 1.
  @discardableResult
  public func createSession(version: Int32 = 0, userId: Int64 = 0, password: String? = nil, userStatus: UserStatus? = nil, deviceType: DeviceType = .init(rawValue: 0), deviceDetails: [String: String] = [:], location: UserLocation? = nil, customAttributes: [Value] = [], resumeToken: Data? = nil, wantsResumeToken: Bool = false, asksForSync: Bool = false) async throws -> Response<Void> {
    try await request(3, CreateSessionRequest(version: version, userId: userId, password: password, userStatus: userStatus, deviceType: deviceType, deviceDetails: deviceDetails, location: location, customAttributes: customAttributes, resumeToken: resumeToken, wantsResumeToken: wantsResumeToken, asksForSync: asksForSync)) { _ in () }
  }

  /// Logs out. A close status comes in place of a response.
  @discardableResult
  public func deleteSession(customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(4, DeleteSessionRequest(customAttributes: customAttributes)) { _ in () }
  }

  /// Reads how far others have read.
  @discardableResult
  public func queryConversations(userIds: [Int64] = [], groupIds: [Int64] = [], customAttributes: [Value] = []) async throws -> Response<Conversations> {
    try await request(5, QueryConversationsRequest(userIds: userIds, groupIds: groupIds, customAttributes: customAttributes)) { $0.conversations }
  }

  /// Marks a conversation as read.
  @discardableResult
  public func updateConversation(userId: Int64? = nil, groupId: Int64? = nil, readDate: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(6, UpdateConversationRequest(userId: userId, groupId: groupId, readDate: readDate, customAttributes: customAttributes)) { _ in () }
  }

  /// Tells the other side that I am typing.
  @discardableResult
  public func updateTypingStatus(isGroupMessage: Bool = false, toId: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(7, UpdateTypingStatusRequest(isGroupMessage: isGroupMessage, toId: toId, customAttributes: customAttributes)) { _ in () }
  }

  /// Sends a message or, with `message_id`, forwards one. Recipients get it with id and date filled in.
  @discardableResult
  public func createMessage(messageId: Int64? = nil, isSystemMessage: Bool? = nil, groupId: Int64? = nil, recipientId: Int64? = nil, deliveryDate: Int64? = nil, text: String? = nil, records: [Data] = [], burnAfter: Int32? = nil, preMessageId: Int64? = nil, customAttributes: [Value] = [], clientKey: Data? = nil) async throws -> Response<Int64> {
    try await request(8, CreateMessageRequest(messageId: messageId, isSystemMessage: isSystemMessage, groupId: groupId, recipientId: recipientId, deliveryDate: deliveryDate, text: text, records: records, burnAfter: burnAfter, preMessageId: preMessageId, customAttributes: customAttributes, clientKey: clientKey)) { $0.long }
  }

  /// Finds messages sent to me or to my groups, in the order of their delivery dates.
  @discardableResult
  public func queryMessages(ids: [Int64] = [], areGroupMessages: Bool? = nil, areSystemMessages: Bool? = nil, fromIds: [Int64] = [], deliveryDateStart: Int64? = nil, deliveryDateEnd: Int64? = nil, maxCount: Int32? = nil, withTotal: Bool = false, descending: Bool? = nil, customAttributes: [Value] = []) async throws -> Response<ResponseData> {
    try await request(9, QueryMessagesRequest(ids: ids, areGroupMessages: areGroupMessages, areSystemMessages: areSystemMessages, fromIds: fromIds, deliveryDateStart: deliveryDateStart, deliveryDateEnd: deliveryDateEnd, maxCount: maxCount, withTotal: withTotal, descending: descending, customAttributes: customAttributes)) { $0 }
  }

  /// Edits a message or, with `recall_date`, recalls it.
  @discardableResult
  public func updateMessage(messageId: Int64 = 0, text: String? = nil, records: [Data] = [], recallDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(10, UpdateMessageRequest(messageId: messageId, text: text, records: records, recallDate: recallDate, customAttributes: customAttributes)) { _ in () }
  }

  /// Joins a group, or adds others to it.
  @discardableResult
  public func createGroupMembers(groupId: Int64 = 0, userIds: [Int64] = [], name: String? = nil, role: GroupMemberRole? = nil, muteEndDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(11, CreateGroupMembersRequest(groupId: groupId, userIds: userIds, name: name, role: role, muteEndDate: muteEndDate, customAttributes: customAttributes)) { _ in () }
  }

  /// Leaves a group, or removes others from it.
  @discardableResult
  public func deleteGroupMembers(groupId: Int64 = 0, memberIds: [Int64] = [], successorId: Int64? = nil, quitAfterTransfer: Bool? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(12, DeleteGroupMembersRequest(groupId: groupId, memberIds: memberIds, successorId: successorId, quitAfterTransfer: quitAfterTransfer, customAttributes: customAttributes)) { _ in () }
  }

  /// Lists a group's members.
  @discardableResult
  public func queryGroupMembers(groupId: Int64 = 0, lastUpdatedDate: Int64? = nil, memberIds: [Int64] = [], withStatus: Bool? = nil, customAttributes: [Value] = []) async throws -> Response<GroupMembersWithVersion> {
    try await request(13, QueryGroupMembersRequest(groupId: groupId, lastUpdatedDate: lastUpdatedDate, memberIds: memberIds, withStatus: withStatus, customAttributes: customAttributes)) { $0.groupMembersWithVersion }
  }

  /// Renames, mutes or promotes a member.
  @discardableResult
  public func updateGroupMember(groupId: Int64 = 0, memberId: Int64 = 0, name: String? = nil, role: GroupMemberRole? = nil, muteEndDate: Int64? = nil, note: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(14, UpdateGroupMemberRequest(groupId: groupId, memberId: memberId, name: name, role: role, muteEndDate: muteEndDate, note: note, customAttributes: customAttributes)) { _ in () }
  }

  /// Reads profiles by id, or searches them by name.
  @discardableResult
  public func queryUserProfiles(userIds: [Int64] = [], lastUpdatedDate: Int64? = nil, name: String? = nil, skip: Int32? = nil, limit: Int32? = nil, fieldsToHighlight: [Int32] = [], customAttributes: [Value] = []) async throws -> Response<UserInfosWithVersion> {
    try await request(100, QueryUserProfilesRequest(userIds: userIds, lastUpdatedDate: lastUpdatedDate, name: name, skip: skip, limit: limit, fieldsToHighlight: fieldsToHighlight, customAttributes: customAttributes)) { $0.userInfosWithVersion }
  }

  /// Stores my position and finds the users around it.
  @discardableResult
  public func queryNearbyUsers(latitude: Float = 0, longitude: Float = 0, maxCount: Int32? = nil, maxDistance: Int32? = nil, withCoordinates: Bool? = nil, withDistance: Bool? = nil, withUserInfo: Bool? = nil, customAttributes: [Value] = []) async throws -> Response<NearbyUsers> {
    try await request(101, QueryNearbyUsersRequest(latitude: latitude, longitude: longitude, maxCount: maxCount, maxDistance: maxDistance, withCoordinates: withCoordinates, withDistance: withDistance, withUserInfo: withUserInfo, customAttributes: customAttributes)) { $0.nearbyUsers }
  }

  /// Reads who is online, and on what.
  @discardableResult
  public func queryUserOnlineStatuses(userIds: [Int64] = [], customAttributes: [Value] = []) async throws -> Response<UserOnlineStatuses> {
    try await request(102, QueryUserOnlineStatusesRequest(userIds: userIds, customAttributes: customAttributes)) { $0.userOnlineStatuses }
  }

  /// Stores my position.
  @discardableResult
  public func updateUserLocation(latitude: Float = 0, longitude: Float = 0, details: [String: String] = [:], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(103, UpdateUserLocationRequest(latitude: latitude, longitude: longitude, details: details, customAttributes: customAttributes)) { _ in () }
  }

  /// Sets my status. OFFLINE closes sessions instead.
  @discardableResult
  public func updateUserOnlineStatus(deviceTypes: [DeviceType] = [], userStatus: UserStatus = .init(rawValue: 0), customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(104, UpdateUserOnlineStatusRequest(deviceTypes: deviceTypes, userStatus: userStatus, customAttributes: customAttributes)) { _ in () }
  }

  /// Changes the given parts of my profile, or my password.
  @discardableResult
  public func updateUser(password: String? = nil, name: String? = nil, intro: String? = nil, profilePicture: String? = nil, profileAccessStrategy: ProfileAccessStrategy? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(105, UpdateUserRequest(password: password, name: name, intro: intro, profilePicture: profilePicture, profileAccessStrategy: profileAccessStrategy, userDefinedAttributes: userDefinedAttributes, customAttributes: customAttributes)) { _ in () }
  }

  /// Merges values into my settings.
  @discardableResult
  public func updateUserSettings(settings: [String: Value] = [:], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(106, UpdateUserSettingsRequest(settings: settings, customAttributes: customAttributes)) { _ in () }
  }

  /// Removes the named settings, or all that can be removed.
  @discardableResult
  public func deleteUserSettings(names: [String] = [], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(107, DeleteUserSettingsRequest(names: names, customAttributes: customAttributes)) { _ in () }
  }

  /// Reads my settings.
  @discardableResult
  public func queryUserSettings(names: [String] = [], lastUpdatedDateStart: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<UserSettings> {
    try await request(108, QueryUserSettingsRequest(names: names, lastUpdatedDateStart: lastUpdatedDateStart, customAttributes: customAttributes)) { $0.userSettings }
  }

  /// Asks a user to become a friend.
  @discardableResult
  public func createFriendRequest(recipientId: Int64 = 0, content: String = "", customAttributes: [Value] = []) async throws -> Response<Int64> {
    try await request(200, CreateFriendRequestRequest(recipientId: recipientId, content: content, customAttributes: customAttributes)) { $0.long }
  }

  /// Makes a folder of contacts.
  @discardableResult
  public func createRelationshipGroup(name: String = "", customAttributes: [Value] = []) async throws -> Response<Int64> {
    try await request(201, CreateRelationshipGroupRequest(name: name, customAttributes: customAttributes)) { $0.long }
  }

  /// Adds a contact or a block.
  @discardableResult
  public func createRelationship(userId: Int64 = 0, blocked: Bool = false, groupIndex: Int32? = nil, name: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(202, CreateRelationshipRequest(userId: userId, blocked: blocked, groupIndex: groupIndex, name: name, customAttributes: customAttributes)) { _ in () }
  }

  /// Takes back a pending friend request.
  @discardableResult
  public func deleteFriendRequest(requestId: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(203, DeleteFriendRequestRequest(requestId: requestId, customAttributes: customAttributes)) { _ in () }
  }

  /// Removes a folder and moves its contacts to another.
  @discardableResult
  public func deleteRelationshipGroup(groupIndex: Int32 = 0, targetGroupIndex: Int32? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(204, DeleteRelationshipGroupRequest(groupIndex: groupIndex, targetGroupIndex: targetGroupIndex, customAttributes: customAttributes)) { _ in () }
  }

  /// Removes a relationship, or only its place in one folder.
  @discardableResult
  public func deleteRelationship(userId: Int64 = 0, groupIndex: Int32? = nil, targetGroupIndex: Int32? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(205, DeleteRelationshipRequest(userId: userId, groupIndex: groupIndex, targetGroupIndex: targetGroupIndex, customAttributes: customAttributes)) { _ in () }
  }

  /// Lists the friend requests that I sent or received.
  @discardableResult
  public func queryFriendRequests(areSentByMe: Bool = false, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<UserFriendRequestsWithVersion> {
    try await request(206, QueryFriendRequestsRequest(areSentByMe: areSentByMe, lastUpdatedDate: lastUpdatedDate, customAttributes: customAttributes)) { $0.userFriendRequestsWithVersion }
  }

  /// Lists the ids of my contacts and blocks.
  @discardableResult
  public func queryRelatedUserIds(blocked: Bool? = nil, groupIndexes: [Int32] = [], lastUpdatedDate: Int64? = nil, userIdsForCommonRelationships: [Int64] = [], customAttributes: [Value] = []) async throws -> Response<LongsWithVersion> {
    try await request(207, QueryRelatedUserIdsRequest(blocked: blocked, groupIndexes: groupIndexes, lastUpdatedDate: lastUpdatedDate, userIdsForCommonRelationships: userIdsForCommonRelationships, customAttributes: customAttributes)) { $0.longsWithVersion }
  }

  /// Lists my folders of contacts.
  @discardableResult
  public func queryRelationshipGroups(lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<UserRelationshipGroupsWithVersion> {
    try await request(208, QueryRelationshipGroupsRequest(lastUpdatedDate: lastUpdatedDate, customAttributes: customAttributes)) { $0.userRelationshipGroupsWithVersion }
  }

  /// Lists my contacts and blocks.
  @discardableResult
  public func queryRelationships(userIds: [Int64] = [], blocked: Bool? = nil, groupIndexes: [Int32] = [], lastUpdatedDate: Int64? = nil, userIdsForCommonRelationships: [Int64] = [], customAttributes: [Value] = []) async throws -> Response<UserRelationshipsWithVersion> {
    try await request(209, QueryRelationshipsRequest(userIds: userIds, blocked: blocked, groupIndexes: groupIndexes, lastUpdatedDate: lastUpdatedDate, userIdsForCommonRelationships: userIdsForCommonRelationships, customAttributes: customAttributes)) { $0.userRelationshipsWithVersion }
  }

  /// Replies to a friend request.
  @discardableResult
  public func updateFriendRequest(requestId: Int64 = 0, responseAction: ResponseAction = .init(rawValue: 0), reason: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(210, UpdateFriendRequestRequest(requestId: requestId, responseAction: responseAction, reason: reason, customAttributes: customAttributes)) { _ in () }
  }

  /// Renames a folder of contacts.
  @discardableResult
  public func updateRelationshipGroup(groupIndex: Int32 = 0, newName: String = "", customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(211, UpdateRelationshipGroupRequest(groupIndex: groupIndex, newName: newName, customAttributes: customAttributes)) { _ in () }
  }

  /// Renames, blocks, unblocks or moves a contact.
  @discardableResult
  public func updateRelationship(userId: Int64 = 0, blocked: Bool? = nil, newGroupIndex: Int32? = nil, deleteGroupIndex: Int32? = nil, name: String? = nil, note: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(212, UpdateRelationshipRequest(userId: userId, blocked: blocked, newGroupIndex: newGroupIndex, deleteGroupIndex: deleteGroupIndex, name: name, note: note, customAttributes: customAttributes)) { _ in () }
  }

  /// Makes a group that I own.
  @discardableResult
  public func createGroup(name: String = "", intro: String? = nil, announcement: String? = nil, minScore: Int32? = nil, typeId: Int64? = nil, muteEndDate: Int64? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) async throws -> Response<Int64> {
    try await request(300, CreateGroupRequest(name: name, intro: intro, announcement: announcement, minScore: minScore, typeId: typeId, muteEndDate: muteEndDate, userDefinedAttributes: userDefinedAttributes, customAttributes: customAttributes)) { $0.long }
  }

  /// Deletes a group that I own.
  @discardableResult
  public func deleteGroup(groupId: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(301, DeleteGroupRequest(groupId: groupId, customAttributes: customAttributes)) { _ in () }
  }

  /// Reads groups by id, or searches them by name.
  @discardableResult
  public func queryGroups(groupIds: [Int64] = [], lastUpdatedDate: Int64? = nil, name: String? = nil, skip: Int32? = nil, limit: Int32? = nil, fieldsToHighlight: [Int32] = [], customAttributes: [Value] = []) async throws -> Response<GroupsWithVersion> {
    try await request(302, QueryGroupsRequest(groupIds: groupIds, lastUpdatedDate: lastUpdatedDate, name: name, skip: skip, limit: limit, fieldsToHighlight: fieldsToHighlight, customAttributes: customAttributes)) { $0.groupsWithVersion }
  }

  /// Lists the ids of my groups.
  @discardableResult
  public func queryJoinedGroupIds(lastUpdatedDate: Int64? = nil, userIdsForCommonGroups: [Int64] = [], customAttributes: [Value] = []) async throws -> Response<LongsWithVersion> {
    try await request(303, QueryJoinedGroupIdsRequest(lastUpdatedDate: lastUpdatedDate, userIdsForCommonGroups: userIdsForCommonGroups, customAttributes: customAttributes)) { $0.longsWithVersion }
  }

  /// Lists my groups.
  @discardableResult
  public func queryJoinedGroupInfos(lastUpdatedDate: Int64? = nil, userIdsForCommonGroups: [Int64] = [], customAttributes: [Value] = []) async throws -> Response<GroupsWithVersion> {
    try await request(304, QueryJoinedGroupInfosRequest(lastUpdatedDate: lastUpdatedDate, userIdsForCommonGroups: userIdsForCommonGroups, customAttributes: customAttributes)) { $0.groupsWithVersion }
  }

  /// Changes a group or, with `successor_id`, hands it over.
  @discardableResult
  public func updateGroup(groupId: Int64 = 0, quitAfterTransfer: Bool? = nil, name: String? = nil, intro: String? = nil, announcement: String? = nil, minScore: Int32? = nil, typeId: Int64? = nil, muteEndDate: Int64? = nil, successorId: Int64? = nil, userDefinedAttributes: [String: Value] = [:], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(305, UpdateGroupRequest(groupId: groupId, quitAfterTransfer: quitAfterTransfer, name: name, intro: intro, announcement: announcement, minScore: minScore, typeId: typeId, muteEndDate: muteEndDate, successorId: successorId, userDefinedAttributes: userDefinedAttributes, customAttributes: customAttributes)) { _ in () }
  }

  /// Bars a user from a group.
  @discardableResult
  public func createGroupBlockedUser(groupId: Int64 = 0, userId: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(400, CreateGroupBlockedUserRequest(groupId: groupId, userId: userId, customAttributes: customAttributes)) { _ in () }
  }

  /// Lifts a bar.
  @discardableResult
  public func deleteGroupBlockedUser(groupId: Int64 = 0, userId: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(401, DeleteGroupBlockedUserRequest(groupId: groupId, userId: userId, customAttributes: customAttributes)) { _ in () }
  }

  /// Lists the ids of barred users.
  @discardableResult
  public func queryGroupBlockedUserIds(groupId: Int64 = 0, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<LongsWithVersion> {
    try await request(402, QueryGroupBlockedUserIdsRequest(groupId: groupId, lastUpdatedDate: lastUpdatedDate, customAttributes: customAttributes)) { $0.longsWithVersion }
  }

  /// Lists the profiles of barred users.
  @discardableResult
  public func queryGroupBlockedUserInfos(groupId: Int64 = 0, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<UserInfosWithVersion> {
    try await request(403, QueryGroupBlockedUserInfosRequest(groupId: groupId, lastUpdatedDate: lastUpdatedDate, customAttributes: customAttributes)) { $0.userInfosWithVersion }
  }

  /// Answers questions, and joins if the score is high enough.
  @discardableResult
  public func checkGroupJoinQuestionsAnswers(questionIdToAnswer: [Int64: String] = [:], customAttributes: [Value] = []) async throws -> Response<GroupJoinQuestionsAnswerResult> {
    try await request(500, CheckGroupJoinQuestionsAnswersRequest(questionIdToAnswer: questionIdToAnswer, customAttributes: customAttributes)) { $0.groupJoinQuestionAnswerResult }
  }

  /// Invites a user.
  @discardableResult
  public func createGroupInvitation(groupId: Int64 = 0, inviteeId: Int64 = 0, content: String = "", customAttributes: [Value] = []) async throws -> Response<Int64> {
    try await request(501, CreateGroupInvitationRequest(groupId: groupId, inviteeId: inviteeId, content: content, customAttributes: customAttributes)) { $0.long }
  }

  /// Asks to join.
  @discardableResult
  public func createGroupJoinRequest(groupId: Int64 = 0, content: String = "", customAttributes: [Value] = []) async throws -> Response<Int64> {
    try await request(502, CreateGroupJoinRequestRequest(groupId: groupId, content: content, customAttributes: customAttributes)) { $0.long }
  }

  /// Adds questions.
  @discardableResult
  public func createGroupJoinQuestions(groupId: Int64 = 0, questions: [GroupJoinQuestion] = [], customAttributes: [Value] = []) async throws -> Response<LongsWithVersion> {
    try await request(503, CreateGroupJoinQuestionsRequest(groupId: groupId, questions: questions, customAttributes: customAttributes)) { $0.longsWithVersion }
  }

  /// Takes back a pending invitation.
  @discardableResult
  public func deleteGroupInvitation(invitationId: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(504, DeleteGroupInvitationRequest(invitationId: invitationId, customAttributes: customAttributes)) { _ in () }
  }

  /// Takes back a pending join request.
  @discardableResult
  public func deleteGroupJoinRequest(requestId: Int64 = 0, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(505, DeleteGroupJoinRequestRequest(requestId: requestId, customAttributes: customAttributes)) { _ in () }
  }

  /// Removes questions.
  @discardableResult
  public func deleteGroupJoinQuestions(groupId: Int64 = 0, questionIds: [Int64] = [], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(506, DeleteGroupJoinQuestionsRequest(groupId: groupId, questionIds: questionIds, customAttributes: customAttributes)) { _ in () }
  }

  /// Lists a group's invitations, or mine.
  @discardableResult
  public func queryGroupInvitations(groupId: Int64? = nil, areSentByMe: Bool? = nil, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<GroupInvitationsWithVersion> {
    try await request(507, QueryGroupInvitationsRequest(groupId: groupId, areSentByMe: areSentByMe, lastUpdatedDate: lastUpdatedDate, customAttributes: customAttributes)) { $0.groupInvitationsWithVersion }
  }

  /// Lists a group's join requests, or mine.
  @discardableResult
  public func queryGroupJoinRequests(groupId: Int64? = nil, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<GroupJoinRequestsWithVersion> {
    try await request(508, QueryGroupJoinRequestsRequest(groupId: groupId, lastUpdatedDate: lastUpdatedDate, customAttributes: customAttributes)) { $0.groupJoinRequestsWithVersion }
  }

  /// Lists a group's questions.
  @discardableResult
  public func queryGroupJoinQuestions(groupId: Int64 = 0, withAnswers: Bool = false, lastUpdatedDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<GroupJoinQuestionsWithVersion> {
    try await request(509, QueryGroupJoinQuestionsRequest(groupId: groupId, withAnswers: withAnswers, lastUpdatedDate: lastUpdatedDate, customAttributes: customAttributes)) { $0.groupJoinQuestionsWithVersion }
  }

  /// Replies to an invitation.
  @discardableResult
  public func updateGroupInvitation(invitationId: Int64 = 0, responseAction: ResponseAction = .init(rawValue: 0), reason: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(510, UpdateGroupInvitationRequest(invitationId: invitationId, responseAction: responseAction, reason: reason, customAttributes: customAttributes)) { _ in () }
  }

  /// Changes a question.
  @discardableResult
  public func updateGroupJoinQuestion(questionId: Int64 = 0, question: String? = nil, answers: [String] = [], score: Int32? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(511, UpdateGroupJoinQuestionRequest(questionId: questionId, question: question, answers: answers, score: score, customAttributes: customAttributes)) { _ in () }
  }

  /// Replies to a join request.
  @discardableResult
  public func updateGroupJoinRequest(requestId: Int64 = 0, responseAction: ResponseAction = .init(rawValue: 0), reason: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(512, UpdateGroupJoinRequestRequest(requestId: requestId, responseAction: responseAction, reason: reason, customAttributes: customAttributes)) { _ in () }
  }

  /// Starts or schedules a meeting.
  @discardableResult
  public func createMeeting(userId: Int64? = nil, groupId: Int64? = nil, name: String? = nil, intro: String? = nil, password: String? = nil, startDate: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<ResponseData> {
    try await request(900, CreateMeetingRequest(userId: userId, groupId: groupId, name: name, intro: intro, password: password, startDate: startDate, customAttributes: customAttributes)) { $0 }
  }

  /// Cancels a meeting.
  @discardableResult
  public func deleteMeeting(id: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(901, DeleteMeetingRequest(id: id, customAttributes: customAttributes)) { _ in () }
  }

  /// Finds meetings.
  @discardableResult
  public func queryMeetings(ids: [Int64] = [], creatorIds: [Int64] = [], userIds: [Int64] = [], groupIds: [Int64] = [], creationDateStart: Int64? = nil, creationDateEnd: Int64? = nil, skip: Int32? = nil, limit: Int32? = nil, customAttributes: [Value] = []) async throws -> Response<Meetings> {
    try await request(902, QueryMeetingsRequest(ids: ids, creatorIds: creatorIds, userIds: userIds, groupIds: groupIds, creationDateStart: creationDateStart, creationDateEnd: creationDateEnd, skip: skip, limit: limit, customAttributes: customAttributes)) { $0.meetings }
  }

  /// Changes a meeting.
  @discardableResult
  public func updateMeeting(id: Int64? = nil, name: String? = nil, intro: String? = nil, password: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(903, UpdateMeetingRequest(id: id, name: name, intro: intro, password: password, customAttributes: customAttributes)) { _ in () }
  }

  /// Replies to an invitation to a meeting.
  @discardableResult
  public func updateMeetingInvitation(meetingId: Int64 = 0, password: String? = nil, responseAction: ResponseAction = .init(rawValue: 0), customAttributes: [Value] = []) async throws -> Response<ResponseData> {
    try await request(904, UpdateMeetingInvitationRequest(meetingId: meetingId, password: password, responseAction: responseAction, customAttributes: customAttributes)) { $0 }
  }

  /// Deletes a file.
  @discardableResult
  public func deleteResource(type: StorageResourceType = .init(rawValue: 0), idNum: Int64? = nil, idStr: String? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(1000, DeleteResourceRequest(type: type, idNum: idNum, idStr: idStr, customAttributes: customAttributes)) { _ in () }
  }

  /// Asks where to download a file.
  @discardableResult
  public func queryResourceDownloadInfo(type: StorageResourceType = .init(rawValue: 0), idNum: Int64? = nil, idStr: String? = nil, customAttributes: [Value] = []) async throws -> Response<StringsWithVersion> {
    try await request(1001, QueryResourceDownloadInfoRequest(type: type, idNum: idNum, idStr: idStr, customAttributes: customAttributes)) { $0.stringsWithVersion }
  }

  /// Asks where to upload a file.
  @discardableResult
  public func queryResourceUploadInfo(type: StorageResourceType = .init(rawValue: 0), idNum: Int64? = nil, idStr: String? = nil, name: String? = nil, mediaType: String? = nil, customAttributes: [Value] = []) async throws -> Response<StringsWithVersion> {
    try await request(1002, QueryResourceUploadInfoRequest(type: type, idNum: idNum, idStr: idStr, name: name, mediaType: mediaType, customAttributes: customAttributes)) { $0.stringsWithVersion }
  }

  /// Lists the attachments shared with me or by me.
  @discardableResult
  public func queryMessageAttachmentInfos(userIds: [Int64] = [], groupIds: [Int64] = [], creationDateStart: Int64? = nil, creationDateEnd: Int64? = nil, inPrivateConversation: Bool? = nil, areSharedByMe: Bool? = nil, customAttributes: [Value] = []) async throws -> Response<StorageResourceInfos> {
    try await request(1003, QueryMessageAttachmentInfosRequest(userIds: userIds, groupIds: groupIds, creationDateStart: creationDateStart, creationDateEnd: creationDateEnd, inPrivateConversation: inPrivateConversation, areSharedByMe: areSharedByMe, customAttributes: customAttributes)) { $0.storageResourceInfos }
  }

  /// Shares an attachment, or stops sharing it.
  @discardableResult
  public func updateMessageAttachmentInfo(attachmentIdNum: Int64? = nil, attachmentIdStr: String? = nil, userIdToShareWith: Int64? = nil, userIdToUnshareWith: Int64? = nil, groupIdToShareWith: Int64? = nil, groupIdToUnshareWith: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(1004, UpdateMessageAttachmentInfoRequest(attachmentIdNum: attachmentIdNum, attachmentIdStr: attachmentIdStr, userIdToShareWith: userIdToShareWith, userIdToUnshareWith: userIdToUnshareWith, groupIdToShareWith: groupIdToShareWith, groupIdToUnshareWith: groupIdToUnshareWith, customAttributes: customAttributes)) { _ in () }
  }

  /// Removes settings from my conversations.
  @discardableResult
  public func deleteConversationSettings(userIds: [Int64] = [], groupIds: [Int64] = [], names: [String] = [], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(1100, DeleteConversationSettingsRequest(userIds: userIds, groupIds: groupIds, names: names, customAttributes: customAttributes)) { _ in () }
  }

  /// Reads the settings of my conversations.
  @discardableResult
  public func queryConversationSettings(userIds: [Int64] = [], groupIds: [Int64] = [], names: [String] = [], lastUpdatedDateStart: Int64? = nil, customAttributes: [Value] = []) async throws -> Response<ConversationSettingsList> {
    try await request(1101, QueryConversationSettingsRequest(userIds: userIds, groupIds: groupIds, names: names, lastUpdatedDateStart: lastUpdatedDateStart, customAttributes: customAttributes)) { $0.conversationSettingsList }
  }

  /// Merges values into one conversation's settings.
  @discardableResult
  public func updateConversationSettings(userId: Int64? = nil, groupId: Int64? = nil, settings: [String: Value] = [:], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(1102, UpdateConversationSettingsRequest(userId: userId, groupId: groupId, settings: settings, customAttributes: customAttributes)) { _ in () }
  }

  /// Adds my reactions. The app decides what a type means.
  @discardableResult
  public func createMessageReactions(messageId: Int64 = 0, reactionTypes: [Int32] = [], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(1200, CreateMessageReactionsRequest(messageId: messageId, reactionTypes: reactionTypes, customAttributes: customAttributes)) { _ in () }
  }

  /// Removes my reactions.
  @discardableResult
  public func deleteMessageReactions(messageId: Int64 = 0, reactionTypes: [Int32] = [], customAttributes: [Value] = []) async throws -> Response<Void> {
    try await request(1201, DeleteMessageReactionsRequest(messageId: messageId, reactionTypes: reactionTypes, customAttributes: customAttributes)) { _ in () }
  }

  /// Fetches what changed for me after a cursor.
  @discardableResult
  public func syncMessages(cursor: Data? = nil, maxCount: Int32? = nil) async throws -> Response<MessagePage> {
    try await request(2000, SyncMessagesRequest(cursor: cursor, maxCount: maxCount)) { $0.messagePage }
  }

  /// Lists my conversations with their unread counts.
  @discardableResult
  public func queryConversationList(cursor: Data? = nil, maxCount: Int32? = nil) async throws -> Response<ConversationList> {
    try await request(2001, QueryConversationListRequest(cursor: cursor, maxCount: maxCount)) { $0.conversationList }
  }

  /// Pages through one conversation, both directions, newest first.
  @discardableResult
  public func queryHistory(userId: Int64? = nil, groupId: Int64? = nil, cursor: Data? = nil, maxCount: Int32? = nil) async throws -> Response<MessagePage> {
    try await request(2002, QueryHistoryRequest(userId: userId, groupId: groupId, cursor: cursor, maxCount: maxCount)) { $0.messagePage }
  }

  /// Replaces the users whose status this session follows.
  @discardableResult
  public func watchPresence(userIds: [Int64] = []) async throws -> Response<UserOnlineStatuses> {
    try await request(2003, WatchPresenceRequest(userIds: userIds)) { $0.userOnlineStatuses }
  }
}
