// Generated from proto/schema by `UPDATE_GENERATED=1 cargo test -p turms-client --test generated`.

package im.turms.client

/** The kind of device. A user has at most one session of each. */
@JvmInline
value class DeviceType(val number: Int) {
    companion object {
        val DESKTOP = DeviceType(0)
        val BROWSER = DeviceType(1)
        val IOS = DeviceType(2)
        val ANDROID = DeviceType(3)
        val OTHERS = DeviceType(4)
        val UNKNOWN = DeviceType(5)
    }
}

private val DeviceTypeCodec = varint({ DeviceType(it.toInt()) }, { it.number.toLong() })

/** What a user shows to others while online. */
@JvmInline
value class UserStatus(val number: Int) {
    companion object {
        val AVAILABLE = UserStatus(0)
        val OFFLINE = UserStatus(1)
        val INVISIBLE = UserStatus(2)
        val BUSY = UserStatus(3)
        val DO_NOT_DISTURB = UserStatus(4)
        val AWAY = UserStatus(5)
        val BE_RIGHT_BACK = UserStatus(6)
    }
}

private val UserStatusCodec = varint({ UserStatus(it.toInt()) }, { it.number.toLong() })

/** Where a friend request, invitation or join request stands. */
@JvmInline
value class RequestStatus(val number: Int) {
    companion object {
        val PENDING = RequestStatus(0)
        val ACCEPTED = RequestStatus(1)
        val ACCEPTED_WITHOUT_CONFIRM = RequestStatus(2)
        val DECLINED = RequestStatus(3)
        val IGNORED = RequestStatus(4)
        val EXPIRED = RequestStatus(5)
        val CANCELED = RequestStatus(6)
    }
}

private val RequestStatusCodec = varint({ RequestStatus(it.toInt()) }, { it.number.toLong() })

/** A reply to a request or an invitation. */
@JvmInline
value class ResponseAction(val number: Int) {
    companion object {
        val ACCEPT = ResponseAction(0)
        val DECLINE = ResponseAction(1)
        val IGNORE = ResponseAction(2)
    }
}

private val ResponseActionCodec = varint({ ResponseAction(it.toInt()) }, { it.number.toLong() })

/** A member's rank, highest first. */
@JvmInline
value class GroupMemberRole(val number: Int) {
    companion object {
        val OWNER = GroupMemberRole(0)
        val MANAGER = GroupMemberRole(1)
        val MEMBER = GroupMemberRole(2)
        val GUEST = GroupMemberRole(3)
        val ANONYMOUS_GUEST = GroupMemberRole(4)
    }
}

private val GroupMemberRoleCodec = varint({ GroupMemberRole(it.toInt()) }, { it.number.toLong() })

/** Who may read a profile. */
@JvmInline
value class ProfileAccessStrategy(val number: Int) {
    companion object {
        val ALL = ProfileAccessStrategy(0)
        val ALL_EXCEPT_BLOCKED_USERS = ProfileAccessStrategy(1)
        val FRIENDS = ProfileAccessStrategy(2)
    }
}

private val ProfileAccessStrategyCodec = varint({ ProfileAccessStrategy(it.toInt()) }, { it.number.toLong() })

/** What a stored file is for. */
@JvmInline
value class StorageResourceType(val number: Int) {
    companion object {
        val USER_PROFILE_PICTURE = StorageResourceType(0)
        val GROUP_PROFILE_PICTURE = StorageResourceType(1)
        val MESSAGE_ATTACHMENT = StorageResourceType(2)
    }
}

private val StorageResourceTypeCodec = varint({ StorageResourceType(it.toInt()) }, { it.number.toLong() })

/** A dynamically typed value: one scalar, or a list. */
data class Value(
    val int32Value: Int? = null,
    val int64Value: Long? = null,
    val floatValue: Float? = null,
    val doubleValue: Double? = null,
    val boolValue: Boolean? = null,
    val bytesValue: ByteArray? = null,
    val stringValue: String? = null,
    val listValue: List<Value> = emptyList(),
)

internal object ValueCodec : StructCodec<Value>() {
    override fun writeFields(out: Writer, value: Value) {
        out.one(1, IntCodec, value.int32Value)
        out.one(2, LongCodec, value.int64Value)
        out.one(3, FloatCodec, value.floatValue)
        out.one(4, DoubleCodec, value.doubleValue)
        out.one(5, BooleanCodec, value.boolValue)
        out.one(6, ByteArrayCodec, value.bytesValue)
        out.one(7, StringCodec, value.stringValue)
        out.list(8, ValueCodec, value.listValue)
    }

    override fun readFields(fields: Fields) = Value(
        fields.one(1, IntCodec),
        fields.one(2, LongCodec),
        fields.one(3, FloatCodec),
        fields.one(4, DoubleCodec),
        fields.one(5, BooleanCodec),
        fields.one(6, ByteArrayCodec),
        fields.one(7, StringCodec),
        fields.list(8, ValueCodec),
    )
}

/** Ids, with the version of the list that they come from. */
data class LongsWithVersion(
    val longs: List<Long> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object LongsWithVersionCodec : StructCodec<LongsWithVersion>() {
    override fun writeFields(out: Writer, value: LongsWithVersion) {
        out.list(1, LongCodec, value.longs)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = LongsWithVersion(
        fields.list(1, LongCodec),
        fields.one(2, LongCodec),
    )
}

/** Strings, with the version of the list that they come from. */
data class StringsWithVersion(
    val strings: List<String> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object StringsWithVersionCodec : StructCodec<StringsWithVersion>() {
    override fun writeFields(out: Writer, value: StringsWithVersion) {
        out.list(1, StringCodec, value.strings)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = StringsWithVersion(
        fields.list(1, StringCodec),
        fields.one(2, LongCodec),
    )
}

/** How far the owner has read what the target sent. */
data class PrivateConversation(
    val ownerId: Long = 0,
    val targetId: Long = 0,
    val readDate: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object PrivateConversationCodec : StructCodec<PrivateConversation>() {
    override fun writeFields(out: Writer, value: PrivateConversation) {
        out.one(1, LongCodec, value.ownerId)
        out.one(2, LongCodec, value.targetId)
        out.one(3, LongCodec, value.readDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = PrivateConversation(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec) ?: 0,
        fields.one(3, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** How far each member has read. */
data class GroupConversation(
    val groupId: Long = 0,
    val memberIdToReadDate: Map<Long, Long> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object GroupConversationCodec : StructCodec<GroupConversation>() {
    override fun writeFields(out: Writer, value: GroupConversation) {
        out.one(1, LongCodec, value.groupId)
        out.map(2, LongCodec, LongCodec, value.memberIdToReadDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = GroupConversation(
        fields.one(1, LongCodec) ?: 0,
        fields.map(2, LongCodec, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** The result of a query for read dates. */
data class Conversations(
    val privateConversations: List<PrivateConversation> = emptyList(),
    val groupConversations: List<GroupConversation> = emptyList(),
)

internal object ConversationsCodec : StructCodec<Conversations>() {
    override fun writeFields(out: Writer, value: Conversations) {
        out.list(1, PrivateConversationCodec, value.privateConversations)
        out.list(2, GroupConversationCodec, value.groupConversations)
    }

    override fun readFields(fields: Fields) = Conversations(
        fields.list(1, PrivateConversationCodec),
        fields.list(2, GroupConversationCodec),
    )
}

/** My private settings for one conversation. */
data class ConversationSettings(
    val userId: Long? = null,
    val groupId: Long? = null,
    val settings: Map<String, Value> = emptyMap(),
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object ConversationSettingsCodec : StructCodec<ConversationSettings>() {
    override fun writeFields(out: Writer, value: ConversationSettings) {
        out.one(1, LongCodec, value.userId)
        out.one(2, LongCodec, value.groupId)
        out.map(3, StringCodec, ValueCodec, value.settings)
        out.one(4, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = ConversationSettings(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.map(3, StringCodec, ValueCodec),
        fields.one(4, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** The result of a query for conversation settings. */
data class ConversationSettingsList(
    val conversationSettingsList: List<ConversationSettings> = emptyList(),
)

internal object ConversationSettingsListCodec : StructCodec<ConversationSettingsList>() {
    override fun writeFields(out: Writer, value: ConversationSettingsList) {
        out.list(1, ConversationSettingsCodec, value.conversationSettingsList)
    }

    override fun readFields(fields: Fields) = ConversationSettingsList(
        fields.list(1, ConversationSettingsCodec),
    )
}

/** Reads how far others have read. */
data class QueryConversationsRequest(
    val userIds: List<Long> = emptyList(),
    val groupIds: List<Long> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryConversationsRequestCodec : StructCodec<QueryConversationsRequest>() {
    override fun writeFields(out: Writer, value: QueryConversationsRequest) {
        out.list(1, LongCodec, value.userIds)
        out.list(2, LongCodec, value.groupIds)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryConversationsRequest(
        fields.list(1, LongCodec),
        fields.list(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Marks a conversation as read. */
data class UpdateConversationRequest(
    val userId: Long? = null,
    val groupId: Long? = null,
    val readDate: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateConversationRequestCodec : StructCodec<UpdateConversationRequest>() {
    override fun writeFields(out: Writer, value: UpdateConversationRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, LongCodec, value.groupId)
        out.one(3, LongCodec, value.readDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateConversationRequest(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Tells the other side that I am typing. */
data class UpdateTypingStatusRequest(
    val isGroupMessage: Boolean = false,
    val toId: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateTypingStatusRequestCodec : StructCodec<UpdateTypingStatusRequest>() {
    override fun writeFields(out: Writer, value: UpdateTypingStatusRequest) {
        out.one(1, BooleanCodec, value.isGroupMessage)
        out.one(2, LongCodec, value.toId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateTypingStatusRequest(
        fields.one(1, BooleanCodec) ?: false,
        fields.one(2, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Removes settings from my conversations. */
data class DeleteConversationSettingsRequest(
    val userIds: List<Long> = emptyList(),
    val groupIds: List<Long> = emptyList(),
    val names: List<String> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteConversationSettingsRequestCodec : StructCodec<DeleteConversationSettingsRequest>() {
    override fun writeFields(out: Writer, value: DeleteConversationSettingsRequest) {
        out.list(1, LongCodec, value.userIds)
        out.list(2, LongCodec, value.groupIds)
        out.list(3, StringCodec, value.names)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteConversationSettingsRequest(
        fields.list(1, LongCodec),
        fields.list(2, LongCodec),
        fields.list(3, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Reads the settings of my conversations. */
data class QueryConversationSettingsRequest(
    val userIds: List<Long> = emptyList(),
    val groupIds: List<Long> = emptyList(),
    val names: List<String> = emptyList(),
    val lastUpdatedDateStart: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryConversationSettingsRequestCodec : StructCodec<QueryConversationSettingsRequest>() {
    override fun writeFields(out: Writer, value: QueryConversationSettingsRequest) {
        out.list(1, LongCodec, value.userIds)
        out.list(2, LongCodec, value.groupIds)
        out.list(3, StringCodec, value.names)
        out.one(4, LongCodec, value.lastUpdatedDateStart)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryConversationSettingsRequest(
        fields.list(1, LongCodec),
        fields.list(2, LongCodec),
        fields.list(3, StringCodec),
        fields.one(4, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Merges values into one conversation's settings. */
data class UpdateConversationSettingsRequest(
    val userId: Long? = null,
    val groupId: Long? = null,
    val settings: Map<String, Value> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateConversationSettingsRequestCodec : StructCodec<UpdateConversationSettingsRequest>() {
    override fun writeFields(out: Writer, value: UpdateConversationSettingsRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, LongCodec, value.groupId)
        out.map(3, StringCodec, ValueCodec, value.settings)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateConversationSettingsRequest(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.map(3, StringCodec, ValueCodec),
        fields.list(15, ValueCodec),
    )
}

/** A member's invitation to an outsider. */
data class GroupInvitation(
    val id: Long? = null,
    val creationDate: Long? = null,
    val content: String? = null,
    val status: RequestStatus? = null,
    val expirationDate: Long? = null,
    val groupId: Long? = null,
    val inviterId: Long? = null,
    val inviteeId: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object GroupInvitationCodec : StructCodec<GroupInvitation>() {
    override fun writeFields(out: Writer, value: GroupInvitation) {
        out.one(1, LongCodec, value.id)
        out.one(2, LongCodec, value.creationDate)
        out.one(3, StringCodec, value.content)
        out.one(4, RequestStatusCodec, value.status)
        out.one(5, LongCodec, value.expirationDate)
        out.one(6, LongCodec, value.groupId)
        out.one(7, LongCodec, value.inviterId)
        out.one(8, LongCodec, value.inviteeId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = GroupInvitation(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(4, RequestStatusCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.one(7, LongCodec),
        fields.one(8, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Invitations, with the version of their list. */
data class GroupInvitationsWithVersion(
    val groupInvitations: List<GroupInvitation> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object GroupInvitationsWithVersionCodec : StructCodec<GroupInvitationsWithVersion>() {
    override fun writeFields(out: Writer, value: GroupInvitationsWithVersion) {
        out.list(1, GroupInvitationCodec, value.groupInvitations)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = GroupInvitationsWithVersion(
        fields.list(1, GroupInvitationCodec),
        fields.one(2, LongCodec),
    )
}

/** An outsider's wish to join. */
data class GroupJoinRequest(
    val id: Long? = null,
    val creationDate: Long? = null,
    val content: String? = null,
    val status: RequestStatus? = null,
    val expirationDate: Long? = null,
    val groupId: Long? = null,
    val requesterId: Long? = null,
    val responderId: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object GroupJoinRequestCodec : StructCodec<GroupJoinRequest>() {
    override fun writeFields(out: Writer, value: GroupJoinRequest) {
        out.one(1, LongCodec, value.id)
        out.one(2, LongCodec, value.creationDate)
        out.one(3, StringCodec, value.content)
        out.one(4, RequestStatusCodec, value.status)
        out.one(5, LongCodec, value.expirationDate)
        out.one(6, LongCodec, value.groupId)
        out.one(7, LongCodec, value.requesterId)
        out.one(8, LongCodec, value.responderId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = GroupJoinRequest(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(4, RequestStatusCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.one(7, LongCodec),
        fields.one(8, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Join requests, with the version of their list. */
data class GroupJoinRequestsWithVersion(
    val groupJoinRequests: List<GroupJoinRequest> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object GroupJoinRequestsWithVersionCodec : StructCodec<GroupJoinRequestsWithVersion>() {
    override fun writeFields(out: Writer, value: GroupJoinRequestsWithVersion) {
        out.list(1, GroupJoinRequestCodec, value.groupJoinRequests)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = GroupJoinRequestsWithVersion(
        fields.list(1, GroupJoinRequestCodec),
        fields.one(2, LongCodec),
    )
}

/** A question whose right answer earns `score`. */
data class GroupJoinQuestion(
    val id: Long? = null,
    val groupId: Long? = null,
    val question: String? = null,
    val answers: List<String> = emptyList(),
    val score: Int? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object GroupJoinQuestionCodec : StructCodec<GroupJoinQuestion>() {
    override fun writeFields(out: Writer, value: GroupJoinQuestion) {
        out.one(1, LongCodec, value.id)
        out.one(2, LongCodec, value.groupId)
        out.one(3, StringCodec, value.question)
        out.list(4, StringCodec, value.answers)
        out.one(5, IntCodec, value.score)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = GroupJoinQuestion(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.list(4, StringCodec),
        fields.one(5, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Questions, with the version of their list. */
data class GroupJoinQuestionsWithVersion(
    val groupJoinQuestions: List<GroupJoinQuestion> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object GroupJoinQuestionsWithVersionCodec : StructCodec<GroupJoinQuestionsWithVersion>() {
    override fun writeFields(out: Writer, value: GroupJoinQuestionsWithVersion) {
        out.list(1, GroupJoinQuestionCodec, value.groupJoinQuestions)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = GroupJoinQuestionsWithVersion(
        fields.list(1, GroupJoinQuestionCodec),
        fields.one(2, LongCodec),
    )
}

/** The questions answered rightly, and whether that was enough. */
data class GroupJoinQuestionsAnswerResult(
    val score: Int = 0,
    val questionIds: List<Long> = emptyList(),
    val joined: Boolean = false,
)

internal object GroupJoinQuestionsAnswerResultCodec : StructCodec<GroupJoinQuestionsAnswerResult>() {
    override fun writeFields(out: Writer, value: GroupJoinQuestionsAnswerResult) {
        out.one(1, IntCodec, value.score)
        out.list(2, LongCodec, value.questionIds)
        out.one(3, BooleanCodec, value.joined)
    }

    override fun readFields(fields: Fields) = GroupJoinQuestionsAnswerResult(
        fields.one(1, IntCodec) ?: 0,
        fields.list(2, LongCodec),
        fields.one(3, BooleanCodec) ?: false,
    )
}

/** Invites a user. */
data class CreateGroupInvitationRequest(
    val groupId: Long = 0,
    val inviteeId: Long = 0,
    val content: String = "",
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateGroupInvitationRequestCodec : StructCodec<CreateGroupInvitationRequest>() {
    override fun writeFields(out: Writer, value: CreateGroupInvitationRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.inviteeId)
        out.one(3, StringCodec, value.content)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateGroupInvitationRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec) ?: 0,
        fields.one(3, StringCodec) ?: "",
        fields.list(15, ValueCodec),
    )
}

/** Takes back a pending invitation. */
data class DeleteGroupInvitationRequest(
    val invitationId: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteGroupInvitationRequestCodec : StructCodec<DeleteGroupInvitationRequest>() {
    override fun writeFields(out: Writer, value: DeleteGroupInvitationRequest) {
        out.one(1, LongCodec, value.invitationId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteGroupInvitationRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Lists a group's invitations, or mine. */
data class QueryGroupInvitationsRequest(
    val groupId: Long? = null,
    val areSentByMe: Boolean? = null,
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryGroupInvitationsRequestCodec : StructCodec<QueryGroupInvitationsRequest>() {
    override fun writeFields(out: Writer, value: QueryGroupInvitationsRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, BooleanCodec, value.areSentByMe)
        out.one(3, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryGroupInvitationsRequest(
        fields.one(1, LongCodec),
        fields.one(2, BooleanCodec),
        fields.one(3, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Replies to an invitation. */
data class UpdateGroupInvitationRequest(
    val invitationId: Long = 0,
    val responseAction: ResponseAction = ResponseAction(0),
    val reason: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateGroupInvitationRequestCodec : StructCodec<UpdateGroupInvitationRequest>() {
    override fun writeFields(out: Writer, value: UpdateGroupInvitationRequest) {
        out.one(1, LongCodec, value.invitationId)
        out.one(2, ResponseActionCodec, value.responseAction)
        out.one(3, StringCodec, value.reason)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateGroupInvitationRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, ResponseActionCodec) ?: ResponseAction(0),
        fields.one(3, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Asks to join. */
data class CreateGroupJoinRequestRequest(
    val groupId: Long = 0,
    val content: String = "",
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateGroupJoinRequestRequestCodec : StructCodec<CreateGroupJoinRequestRequest>() {
    override fun writeFields(out: Writer, value: CreateGroupJoinRequestRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, StringCodec, value.content)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateGroupJoinRequestRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, StringCodec) ?: "",
        fields.list(15, ValueCodec),
    )
}

/** Takes back a pending join request. */
data class DeleteGroupJoinRequestRequest(
    val requestId: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteGroupJoinRequestRequestCodec : StructCodec<DeleteGroupJoinRequestRequest>() {
    override fun writeFields(out: Writer, value: DeleteGroupJoinRequestRequest) {
        out.one(1, LongCodec, value.requestId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteGroupJoinRequestRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Lists a group's join requests, or mine. */
data class QueryGroupJoinRequestsRequest(
    val groupId: Long? = null,
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryGroupJoinRequestsRequestCodec : StructCodec<QueryGroupJoinRequestsRequest>() {
    override fun writeFields(out: Writer, value: QueryGroupJoinRequestsRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryGroupJoinRequestsRequest(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Replies to a join request. */
data class UpdateGroupJoinRequestRequest(
    val requestId: Long = 0,
    val responseAction: ResponseAction = ResponseAction(0),
    val reason: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateGroupJoinRequestRequestCodec : StructCodec<UpdateGroupJoinRequestRequest>() {
    override fun writeFields(out: Writer, value: UpdateGroupJoinRequestRequest) {
        out.one(1, LongCodec, value.requestId)
        out.one(2, ResponseActionCodec, value.responseAction)
        out.one(3, StringCodec, value.reason)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateGroupJoinRequestRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, ResponseActionCodec) ?: ResponseAction(0),
        fields.one(3, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Adds questions. */
data class CreateGroupJoinQuestionsRequest(
    val groupId: Long = 0,
    val questions: List<GroupJoinQuestion> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateGroupJoinQuestionsRequestCodec : StructCodec<CreateGroupJoinQuestionsRequest>() {
    override fun writeFields(out: Writer, value: CreateGroupJoinQuestionsRequest) {
        out.one(1, LongCodec, value.groupId)
        out.list(2, GroupJoinQuestionCodec, value.questions)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateGroupJoinQuestionsRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(2, GroupJoinQuestionCodec),
        fields.list(15, ValueCodec),
    )
}

/** Removes questions. */
data class DeleteGroupJoinQuestionsRequest(
    val groupId: Long = 0,
    val questionIds: List<Long> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteGroupJoinQuestionsRequestCodec : StructCodec<DeleteGroupJoinQuestionsRequest>() {
    override fun writeFields(out: Writer, value: DeleteGroupJoinQuestionsRequest) {
        out.one(1, LongCodec, value.groupId)
        out.list(2, LongCodec, value.questionIds)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteGroupJoinQuestionsRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists a group's questions. */
data class QueryGroupJoinQuestionsRequest(
    val groupId: Long = 0,
    val withAnswers: Boolean = false,
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryGroupJoinQuestionsRequestCodec : StructCodec<QueryGroupJoinQuestionsRequest>() {
    override fun writeFields(out: Writer, value: QueryGroupJoinQuestionsRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, BooleanCodec, value.withAnswers)
        out.one(3, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryGroupJoinQuestionsRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, BooleanCodec) ?: false,
        fields.one(3, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Changes a question. */
data class UpdateGroupJoinQuestionRequest(
    val questionId: Long = 0,
    val question: String? = null,
    val answers: List<String> = emptyList(),
    val score: Int? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateGroupJoinQuestionRequestCodec : StructCodec<UpdateGroupJoinQuestionRequest>() {
    override fun writeFields(out: Writer, value: UpdateGroupJoinQuestionRequest) {
        out.one(1, LongCodec, value.questionId)
        out.one(2, StringCodec, value.question)
        out.list(3, StringCodec, value.answers)
        out.one(4, IntCodec, value.score)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateGroupJoinQuestionRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, StringCodec),
        fields.list(3, StringCodec),
        fields.one(4, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Answers questions, and joins if the score is high enough. */
data class CheckGroupJoinQuestionsAnswersRequest(
    val questionIdToAnswer: Map<Long, String> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object CheckGroupJoinQuestionsAnswersRequestCodec : StructCodec<CheckGroupJoinQuestionsAnswersRequest>() {
    override fun writeFields(out: Writer, value: CheckGroupJoinQuestionsAnswersRequest) {
        out.map(1, LongCodec, StringCodec, value.questionIdToAnswer)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CheckGroupJoinQuestionsAnswersRequest(
        fields.map(1, LongCodec, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** A group's own data. */
data class Group(
    val id: Long? = null,
    val typeId: Long? = null,
    val creatorId: Long? = null,
    val ownerId: Long? = null,
    val name: String? = null,
    val intro: String? = null,
    val announcement: String? = null,
    val creationDate: Long? = null,
    val lastUpdatedDate: Long? = null,
    val muteEndDate: Long? = null,
    val active: Boolean? = null,
    val userDefinedAttributes: Map<String, Value> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object GroupCodec : StructCodec<Group>() {
    override fun writeFields(out: Writer, value: Group) {
        out.one(1, LongCodec, value.id)
        out.one(2, LongCodec, value.typeId)
        out.one(3, LongCodec, value.creatorId)
        out.one(4, LongCodec, value.ownerId)
        out.one(5, StringCodec, value.name)
        out.one(6, StringCodec, value.intro)
        out.one(7, StringCodec, value.announcement)
        out.one(8, LongCodec, value.creationDate)
        out.one(9, LongCodec, value.lastUpdatedDate)
        out.one(10, LongCodec, value.muteEndDate)
        out.one(11, BooleanCodec, value.active)
        out.map(12, StringCodec, ValueCodec, value.userDefinedAttributes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = Group(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, LongCodec),
        fields.one(4, LongCodec),
        fields.one(5, StringCodec),
        fields.one(6, StringCodec),
        fields.one(7, StringCodec),
        fields.one(8, LongCodec),
        fields.one(9, LongCodec),
        fields.one(10, LongCodec),
        fields.one(11, BooleanCodec),
        fields.map(12, StringCodec, ValueCodec),
        fields.list(15, ValueCodec),
    )
}

/** Groups, with the version of their list. */
data class GroupsWithVersion(
    val groups: List<Group> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object GroupsWithVersionCodec : StructCodec<GroupsWithVersion>() {
    override fun writeFields(out: Writer, value: GroupsWithVersion) {
        out.list(1, GroupCodec, value.groups)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = GroupsWithVersion(
        fields.list(1, GroupCodec),
        fields.one(2, LongCodec),
    )
}

/** One user's place in a group. */
data class GroupMember(
    val groupId: Long? = null,
    val userId: Long? = null,
    val name: String? = null,
    val role: GroupMemberRole? = null,
    val joinDate: Long? = null,
    val muteEndDate: Long? = null,
    val userStatus: UserStatus? = null,
    val usingDeviceTypes: List<DeviceType> = emptyList(),
    val note: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object GroupMemberCodec : StructCodec<GroupMember>() {
    override fun writeFields(out: Writer, value: GroupMember) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.userId)
        out.one(3, StringCodec, value.name)
        out.one(4, GroupMemberRoleCodec, value.role)
        out.one(5, LongCodec, value.joinDate)
        out.one(6, LongCodec, value.muteEndDate)
        out.one(7, UserStatusCodec, value.userStatus)
        out.list(8, DeviceTypeCodec, value.usingDeviceTypes)
        out.one(9, StringCodec, value.note)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = GroupMember(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(4, GroupMemberRoleCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.one(7, UserStatusCodec),
        fields.list(8, DeviceTypeCodec),
        fields.one(9, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Members, with the version of their list. */
data class GroupMembersWithVersion(
    val groupMembers: List<GroupMember> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object GroupMembersWithVersionCodec : StructCodec<GroupMembersWithVersion>() {
    override fun writeFields(out: Writer, value: GroupMembersWithVersion) {
        out.list(1, GroupMemberCodec, value.groupMembers)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = GroupMembersWithVersion(
        fields.list(1, GroupMemberCodec),
        fields.one(2, LongCodec),
    )
}

/** Makes a group that I own. */
data class CreateGroupRequest(
    val name: String = "",
    val intro: String? = null,
    val announcement: String? = null,
    val minScore: Int? = null,
    val typeId: Long? = null,
    val muteEndDate: Long? = null,
    val userDefinedAttributes: Map<String, Value> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateGroupRequestCodec : StructCodec<CreateGroupRequest>() {
    override fun writeFields(out: Writer, value: CreateGroupRequest) {
        out.one(1, StringCodec, value.name)
        out.one(2, StringCodec, value.intro)
        out.one(3, StringCodec, value.announcement)
        out.one(4, IntCodec, value.minScore)
        out.one(5, LongCodec, value.typeId)
        out.one(6, LongCodec, value.muteEndDate)
        out.map(7, StringCodec, ValueCodec, value.userDefinedAttributes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateGroupRequest(
        fields.one(1, StringCodec) ?: "",
        fields.one(2, StringCodec),
        fields.one(3, StringCodec),
        fields.one(4, IntCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.map(7, StringCodec, ValueCodec),
        fields.list(15, ValueCodec),
    )
}

/** Deletes a group that I own. */
data class DeleteGroupRequest(
    val groupId: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteGroupRequestCodec : StructCodec<DeleteGroupRequest>() {
    override fun writeFields(out: Writer, value: DeleteGroupRequest) {
        out.one(1, LongCodec, value.groupId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteGroupRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Reads groups by id, or searches them by name. */
data class QueryGroupsRequest(
    val groupIds: List<Long> = emptyList(),
    val lastUpdatedDate: Long? = null,
    val name: String? = null,
    val skip: Int? = null,
    val limit: Int? = null,
    val fieldsToHighlight: List<Int> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryGroupsRequestCodec : StructCodec<QueryGroupsRequest>() {
    override fun writeFields(out: Writer, value: QueryGroupsRequest) {
        out.list(1, LongCodec, value.groupIds)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.one(3, StringCodec, value.name)
        out.one(10, IntCodec, value.skip)
        out.one(11, IntCodec, value.limit)
        out.list(12, IntCodec, value.fieldsToHighlight)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryGroupsRequest(
        fields.list(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(10, IntCodec),
        fields.one(11, IntCodec),
        fields.list(12, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists the ids of my groups. */
data class QueryJoinedGroupIdsRequest(
    val lastUpdatedDate: Long? = null,
    val userIdsForCommonGroups: List<Long> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryJoinedGroupIdsRequestCodec : StructCodec<QueryJoinedGroupIdsRequest>() {
    override fun writeFields(out: Writer, value: QueryJoinedGroupIdsRequest) {
        out.one(1, LongCodec, value.lastUpdatedDate)
        out.list(2, LongCodec, value.userIdsForCommonGroups)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryJoinedGroupIdsRequest(
        fields.one(1, LongCodec),
        fields.list(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists my groups. */
data class QueryJoinedGroupInfosRequest(
    val lastUpdatedDate: Long? = null,
    val userIdsForCommonGroups: List<Long> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryJoinedGroupInfosRequestCodec : StructCodec<QueryJoinedGroupInfosRequest>() {
    override fun writeFields(out: Writer, value: QueryJoinedGroupInfosRequest) {
        out.one(1, LongCodec, value.lastUpdatedDate)
        out.list(2, LongCodec, value.userIdsForCommonGroups)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryJoinedGroupInfosRequest(
        fields.one(1, LongCodec),
        fields.list(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Changes a group or, with `successor_id`, hands it over. */
data class UpdateGroupRequest(
    val groupId: Long = 0,
    val quitAfterTransfer: Boolean? = null,
    val name: String? = null,
    val intro: String? = null,
    val announcement: String? = null,
    val minScore: Int? = null,
    val typeId: Long? = null,
    val muteEndDate: Long? = null,
    val successorId: Long? = null,
    val userDefinedAttributes: Map<String, Value> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateGroupRequestCodec : StructCodec<UpdateGroupRequest>() {
    override fun writeFields(out: Writer, value: UpdateGroupRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, BooleanCodec, value.quitAfterTransfer)
        out.one(3, StringCodec, value.name)
        out.one(4, StringCodec, value.intro)
        out.one(5, StringCodec, value.announcement)
        out.one(6, IntCodec, value.minScore)
        out.one(7, LongCodec, value.typeId)
        out.one(8, LongCodec, value.muteEndDate)
        out.one(9, LongCodec, value.successorId)
        out.map(10, StringCodec, ValueCodec, value.userDefinedAttributes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateGroupRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, BooleanCodec),
        fields.one(3, StringCodec),
        fields.one(4, StringCodec),
        fields.one(5, StringCodec),
        fields.one(6, IntCodec),
        fields.one(7, LongCodec),
        fields.one(8, LongCodec),
        fields.one(9, LongCodec),
        fields.map(10, StringCodec, ValueCodec),
        fields.list(15, ValueCodec),
    )
}

/** Joins a group, or adds others to it. */
data class CreateGroupMembersRequest(
    val groupId: Long = 0,
    val userIds: List<Long> = emptyList(),
    val name: String? = null,
    val role: GroupMemberRole? = null,
    val muteEndDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateGroupMembersRequestCodec : StructCodec<CreateGroupMembersRequest>() {
    override fun writeFields(out: Writer, value: CreateGroupMembersRequest) {
        out.one(1, LongCodec, value.groupId)
        out.list(2, LongCodec, value.userIds)
        out.one(3, StringCodec, value.name)
        out.one(4, GroupMemberRoleCodec, value.role)
        out.one(5, LongCodec, value.muteEndDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateGroupMembersRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(4, GroupMemberRoleCodec),
        fields.one(5, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Leaves a group, or removes others from it. */
data class DeleteGroupMembersRequest(
    val groupId: Long = 0,
    val memberIds: List<Long> = emptyList(),
    val successorId: Long? = null,
    val quitAfterTransfer: Boolean? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteGroupMembersRequestCodec : StructCodec<DeleteGroupMembersRequest>() {
    override fun writeFields(out: Writer, value: DeleteGroupMembersRequest) {
        out.one(1, LongCodec, value.groupId)
        out.list(2, LongCodec, value.memberIds)
        out.one(3, LongCodec, value.successorId)
        out.one(4, BooleanCodec, value.quitAfterTransfer)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteGroupMembersRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(2, LongCodec),
        fields.one(3, LongCodec),
        fields.one(4, BooleanCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists a group's members. */
data class QueryGroupMembersRequest(
    val groupId: Long = 0,
    val lastUpdatedDate: Long? = null,
    val memberIds: List<Long> = emptyList(),
    val withStatus: Boolean? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryGroupMembersRequestCodec : StructCodec<QueryGroupMembersRequest>() {
    override fun writeFields(out: Writer, value: QueryGroupMembersRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.list(3, LongCodec, value.memberIds)
        out.one(4, BooleanCodec, value.withStatus)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryGroupMembersRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec),
        fields.list(3, LongCodec),
        fields.one(4, BooleanCodec),
        fields.list(15, ValueCodec),
    )
}

/** Renames, mutes or promotes a member. */
data class UpdateGroupMemberRequest(
    val groupId: Long = 0,
    val memberId: Long = 0,
    val name: String? = null,
    val role: GroupMemberRole? = null,
    val muteEndDate: Long? = null,
    val note: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateGroupMemberRequestCodec : StructCodec<UpdateGroupMemberRequest>() {
    override fun writeFields(out: Writer, value: UpdateGroupMemberRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.memberId)
        out.one(3, StringCodec, value.name)
        out.one(4, GroupMemberRoleCodec, value.role)
        out.one(5, LongCodec, value.muteEndDate)
        out.one(6, StringCodec, value.note)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateGroupMemberRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec) ?: 0,
        fields.one(3, StringCodec),
        fields.one(4, GroupMemberRoleCodec),
        fields.one(5, LongCodec),
        fields.one(6, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Bars a user from a group. */
data class CreateGroupBlockedUserRequest(
    val groupId: Long = 0,
    val userId: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateGroupBlockedUserRequestCodec : StructCodec<CreateGroupBlockedUserRequest>() {
    override fun writeFields(out: Writer, value: CreateGroupBlockedUserRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.userId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateGroupBlockedUserRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Lifts a bar. */
data class DeleteGroupBlockedUserRequest(
    val groupId: Long = 0,
    val userId: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteGroupBlockedUserRequestCodec : StructCodec<DeleteGroupBlockedUserRequest>() {
    override fun writeFields(out: Writer, value: DeleteGroupBlockedUserRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.userId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteGroupBlockedUserRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Lists the ids of barred users. */
data class QueryGroupBlockedUserIdsRequest(
    val groupId: Long = 0,
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryGroupBlockedUserIdsRequestCodec : StructCodec<QueryGroupBlockedUserIdsRequest>() {
    override fun writeFields(out: Writer, value: QueryGroupBlockedUserIdsRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryGroupBlockedUserIdsRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists the profiles of barred users. */
data class QueryGroupBlockedUserInfosRequest(
    val groupId: Long = 0,
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryGroupBlockedUserInfosRequestCodec : StructCodec<QueryGroupBlockedUserInfosRequest>() {
    override fun writeFields(out: Writer, value: QueryGroupBlockedUserInfosRequest) {
        out.one(1, LongCodec, value.groupId)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryGroupBlockedUserInfosRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** A call with a user, with a group, or open to anyone. */
data class Meeting(
    val id: Long = 0,
    val userId: Long? = null,
    val groupId: Long? = null,
    val creatorId: Long = 0,
    val accessToken: String? = null,
    val name: String? = null,
    val intro: String? = null,
    val password: String? = null,
    val startDate: Long = 0,
    val endDate: Long? = null,
    val cancelDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object MeetingCodec : StructCodec<Meeting>() {
    override fun writeFields(out: Writer, value: Meeting) {
        out.one(1, LongCodec, value.id)
        out.one(2, LongCodec, value.userId)
        out.one(3, LongCodec, value.groupId)
        out.one(4, LongCodec, value.creatorId)
        out.one(5, StringCodec, value.accessToken)
        out.one(6, StringCodec, value.name)
        out.one(7, StringCodec, value.intro)
        out.one(8, StringCodec, value.password)
        out.one(9, LongCodec, value.startDate)
        out.one(10, LongCodec, value.endDate)
        out.one(11, LongCodec, value.cancelDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = Meeting(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, LongCodec),
        fields.one(3, LongCodec),
        fields.one(4, LongCodec) ?: 0,
        fields.one(5, StringCodec),
        fields.one(6, StringCodec),
        fields.one(7, StringCodec),
        fields.one(8, StringCodec),
        fields.one(9, LongCodec) ?: 0,
        fields.one(10, LongCodec),
        fields.one(11, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** The result of a query for meetings. */
data class Meetings(
    val meetings: List<Meeting> = emptyList(),
)

internal object MeetingsCodec : StructCodec<Meetings>() {
    override fun writeFields(out: Writer, value: Meetings) {
        out.list(1, MeetingCodec, value.meetings)
    }

    override fun readFields(fields: Fields) = Meetings(
        fields.list(1, MeetingCodec),
    )
}

/** Starts or schedules a meeting. */
data class CreateMeetingRequest(
    val userId: Long? = null,
    val groupId: Long? = null,
    val name: String? = null,
    val intro: String? = null,
    val password: String? = null,
    val startDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateMeetingRequestCodec : StructCodec<CreateMeetingRequest>() {
    override fun writeFields(out: Writer, value: CreateMeetingRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, LongCodec, value.groupId)
        out.one(3, StringCodec, value.name)
        out.one(4, StringCodec, value.intro)
        out.one(5, StringCodec, value.password)
        out.one(6, LongCodec, value.startDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateMeetingRequest(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(4, StringCodec),
        fields.one(5, StringCodec),
        fields.one(6, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Cancels a meeting. */
data class DeleteMeetingRequest(
    val id: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteMeetingRequestCodec : StructCodec<DeleteMeetingRequest>() {
    override fun writeFields(out: Writer, value: DeleteMeetingRequest) {
        out.one(1, LongCodec, value.id)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteMeetingRequest(
        fields.one(1, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Finds meetings. */
data class QueryMeetingsRequest(
    val ids: List<Long> = emptyList(),
    val creatorIds: List<Long> = emptyList(),
    val userIds: List<Long> = emptyList(),
    val groupIds: List<Long> = emptyList(),
    val creationDateStart: Long? = null,
    val creationDateEnd: Long? = null,
    val skip: Int? = null,
    val limit: Int? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryMeetingsRequestCodec : StructCodec<QueryMeetingsRequest>() {
    override fun writeFields(out: Writer, value: QueryMeetingsRequest) {
        out.list(1, LongCodec, value.ids)
        out.list(2, LongCodec, value.creatorIds)
        out.list(3, LongCodec, value.userIds)
        out.list(4, LongCodec, value.groupIds)
        out.one(5, LongCodec, value.creationDateStart)
        out.one(6, LongCodec, value.creationDateEnd)
        out.one(10, IntCodec, value.skip)
        out.one(11, IntCodec, value.limit)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryMeetingsRequest(
        fields.list(1, LongCodec),
        fields.list(2, LongCodec),
        fields.list(3, LongCodec),
        fields.list(4, LongCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.one(10, IntCodec),
        fields.one(11, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Changes a meeting. */
data class UpdateMeetingRequest(
    val id: Long? = null,
    val name: String? = null,
    val intro: String? = null,
    val password: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateMeetingRequestCodec : StructCodec<UpdateMeetingRequest>() {
    override fun writeFields(out: Writer, value: UpdateMeetingRequest) {
        out.one(1, LongCodec, value.id)
        out.one(2, StringCodec, value.name)
        out.one(3, StringCodec, value.intro)
        out.one(4, StringCodec, value.password)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateMeetingRequest(
        fields.one(1, LongCodec),
        fields.one(2, StringCodec),
        fields.one(3, StringCodec),
        fields.one(4, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Replies to an invitation to a meeting. */
data class UpdateMeetingInvitationRequest(
    val meetingId: Long = 0,
    val password: String? = null,
    val responseAction: ResponseAction = ResponseAction(0),
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateMeetingInvitationRequestCodec : StructCodec<UpdateMeetingInvitationRequest>() {
    override fun writeFields(out: Writer, value: UpdateMeetingInvitationRequest) {
        out.one(1, LongCodec, value.meetingId)
        out.one(2, StringCodec, value.password)
        out.one(5, ResponseActionCodec, value.responseAction)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateMeetingInvitationRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, StringCodec),
        fields.one(5, ResponseActionCodec) ?: ResponseAction(0),
        fields.list(15, ValueCodec),
    )
}

/** A profile. */
data class UserInfo(
    val id: Long? = null,
    val name: String? = null,
    val intro: String? = null,
    val profilePicture: String? = null,
    val profileAccessStrategy: ProfileAccessStrategy? = null,
    val registrationDate: Long? = null,
    val lastUpdatedDate: Long? = null,
    val active: Boolean? = null,
    val userDefinedAttributes: Map<String, Value> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UserInfoCodec : StructCodec<UserInfo>() {
    override fun writeFields(out: Writer, value: UserInfo) {
        out.one(1, LongCodec, value.id)
        out.one(2, StringCodec, value.name)
        out.one(3, StringCodec, value.intro)
        out.one(4, StringCodec, value.profilePicture)
        out.one(5, ProfileAccessStrategyCodec, value.profileAccessStrategy)
        out.one(6, LongCodec, value.registrationDate)
        out.one(7, LongCodec, value.lastUpdatedDate)
        out.one(8, BooleanCodec, value.active)
        out.map(9, StringCodec, ValueCodec, value.userDefinedAttributes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UserInfo(
        fields.one(1, LongCodec),
        fields.one(2, StringCodec),
        fields.one(3, StringCodec),
        fields.one(4, StringCodec),
        fields.one(5, ProfileAccessStrategyCodec),
        fields.one(6, LongCodec),
        fields.one(7, LongCodec),
        fields.one(8, BooleanCodec),
        fields.map(9, StringCodec, ValueCodec),
        fields.list(15, ValueCodec),
    )
}

/** Profiles, with the version of their list. */
data class UserInfosWithVersion(
    val userInfos: List<UserInfo> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object UserInfosWithVersionCodec : StructCodec<UserInfosWithVersion>() {
    override fun writeFields(out: Writer, value: UserInfosWithVersion) {
        out.list(1, UserInfoCodec, value.userInfos)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = UserInfosWithVersion(
        fields.list(1, UserInfoCodec),
        fields.one(2, LongCodec),
    )
}

/** A position in degrees. */
data class UserLocation(
    val latitude: Float = 0f,
    val longitude: Float = 0f,
    val timestamp: Long? = null,
    val details: Map<String, String> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UserLocationCodec : StructCodec<UserLocation>() {
    override fun writeFields(out: Writer, value: UserLocation) {
        out.one(1, FloatCodec, value.latitude)
        out.one(2, FloatCodec, value.longitude)
        out.one(3, LongCodec, value.timestamp)
        out.map(4, StringCodec, StringCodec, value.details)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UserLocation(
        fields.one(1, FloatCodec) ?: 0f,
        fields.one(2, FloatCodec) ?: 0f,
        fields.one(3, LongCodec),
        fields.map(4, StringCodec, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** One user's status and the devices that are online. */
data class UserOnlineStatus(
    val userId: Long = 0,
    val userStatus: UserStatus = UserStatus(0),
    val deviceTypes: List<DeviceType> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UserOnlineStatusCodec : StructCodec<UserOnlineStatus>() {
    override fun writeFields(out: Writer, value: UserOnlineStatus) {
        out.one(1, LongCodec, value.userId)
        out.one(2, UserStatusCodec, value.userStatus)
        out.list(3, DeviceTypeCodec, value.deviceTypes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UserOnlineStatus(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, UserStatusCodec) ?: UserStatus(0),
        fields.list(3, DeviceTypeCodec),
        fields.list(15, ValueCodec),
    )
}

/** One status for each user asked about. */
data class UserOnlineStatuses(
    val statuses: List<UserOnlineStatus> = emptyList(),
)

internal object UserOnlineStatusesCodec : StructCodec<UserOnlineStatuses>() {
    override fun writeFields(out: Writer, value: UserOnlineStatuses) {
        out.list(1, UserOnlineStatusCodec, value.statuses)
    }

    override fun readFields(fields: Fields) = UserOnlineStatuses(
        fields.list(1, UserOnlineStatusCodec),
    )
}

/** A user's private settings. */
data class UserSettings(
    val settings: Map<String, Value> = emptyMap(),
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UserSettingsCodec : StructCodec<UserSettings>() {
    override fun writeFields(out: Writer, value: UserSettings) {
        out.map(1, StringCodec, ValueCodec, value.settings)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UserSettings(
        fields.map(1, StringCodec, ValueCodec),
        fields.one(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** A user in range. `distance` is in metres. */
data class NearbyUser(
    val userId: Long = 0,
    val deviceType: DeviceType? = null,
    val info: UserInfo? = null,
    val distance: Int? = null,
    val location: UserLocation? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object NearbyUserCodec : StructCodec<NearbyUser>() {
    override fun writeFields(out: Writer, value: NearbyUser) {
        out.one(1, LongCodec, value.userId)
        out.one(2, DeviceTypeCodec, value.deviceType)
        out.one(3, UserInfoCodec, value.info)
        out.one(4, IntCodec, value.distance)
        out.one(5, UserLocationCodec, value.location)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = NearbyUser(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, DeviceTypeCodec),
        fields.one(3, UserInfoCodec),
        fields.one(4, IntCodec),
        fields.one(5, UserLocationCodec),
        fields.list(15, ValueCodec),
    )
}

/** Nearest first. */
data class NearbyUsers(
    val nearbyUsers: List<NearbyUser> = emptyList(),
)

internal object NearbyUsersCodec : StructCodec<NearbyUsers>() {
    override fun writeFields(out: Writer, value: NearbyUsers) {
        out.list(1, NearbyUserCodec, value.nearbyUsers)
    }

    override fun readFields(fields: Fields) = NearbyUsers(
        fields.list(1, NearbyUserCodec),
    )
}

/** Reads profiles by id, or searches them by name. */
data class QueryUserProfilesRequest(
    val userIds: List<Long> = emptyList(),
    val lastUpdatedDate: Long? = null,
    val name: String? = null,
    val skip: Int? = null,
    val limit: Int? = null,
    val fieldsToHighlight: List<Int> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryUserProfilesRequestCodec : StructCodec<QueryUserProfilesRequest>() {
    override fun writeFields(out: Writer, value: QueryUserProfilesRequest) {
        out.list(1, LongCodec, value.userIds)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.one(3, StringCodec, value.name)
        out.one(10, IntCodec, value.skip)
        out.one(11, IntCodec, value.limit)
        out.list(12, IntCodec, value.fieldsToHighlight)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryUserProfilesRequest(
        fields.list(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(10, IntCodec),
        fields.one(11, IntCodec),
        fields.list(12, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Stores my position and finds the users around it. */
data class QueryNearbyUsersRequest(
    val latitude: Float = 0f,
    val longitude: Float = 0f,
    val maxCount: Int? = null,
    val maxDistance: Int? = null,
    val withCoordinates: Boolean? = null,
    val withDistance: Boolean? = null,
    val withUserInfo: Boolean? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryNearbyUsersRequestCodec : StructCodec<QueryNearbyUsersRequest>() {
    override fun writeFields(out: Writer, value: QueryNearbyUsersRequest) {
        out.one(1, FloatCodec, value.latitude)
        out.one(2, FloatCodec, value.longitude)
        out.one(3, IntCodec, value.maxCount)
        out.one(4, IntCodec, value.maxDistance)
        out.one(5, BooleanCodec, value.withCoordinates)
        out.one(6, BooleanCodec, value.withDistance)
        out.one(7, BooleanCodec, value.withUserInfo)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryNearbyUsersRequest(
        fields.one(1, FloatCodec) ?: 0f,
        fields.one(2, FloatCodec) ?: 0f,
        fields.one(3, IntCodec),
        fields.one(4, IntCodec),
        fields.one(5, BooleanCodec),
        fields.one(6, BooleanCodec),
        fields.one(7, BooleanCodec),
        fields.list(15, ValueCodec),
    )
}

/** Reads who is online, and on what. */
data class QueryUserOnlineStatusesRequest(
    val userIds: List<Long> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryUserOnlineStatusesRequestCodec : StructCodec<QueryUserOnlineStatusesRequest>() {
    override fun writeFields(out: Writer, value: QueryUserOnlineStatusesRequest) {
        out.list(1, LongCodec, value.userIds)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryUserOnlineStatusesRequest(
        fields.list(1, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Stores my position. */
data class UpdateUserLocationRequest(
    val latitude: Float = 0f,
    val longitude: Float = 0f,
    val details: Map<String, String> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateUserLocationRequestCodec : StructCodec<UpdateUserLocationRequest>() {
    override fun writeFields(out: Writer, value: UpdateUserLocationRequest) {
        out.one(1, FloatCodec, value.latitude)
        out.one(2, FloatCodec, value.longitude)
        out.map(3, StringCodec, StringCodec, value.details)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateUserLocationRequest(
        fields.one(1, FloatCodec) ?: 0f,
        fields.one(2, FloatCodec) ?: 0f,
        fields.map(3, StringCodec, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Sets my status. OFFLINE closes sessions instead. */
data class UpdateUserOnlineStatusRequest(
    val deviceTypes: List<DeviceType> = emptyList(),
    val userStatus: UserStatus = UserStatus(0),
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateUserOnlineStatusRequestCodec : StructCodec<UpdateUserOnlineStatusRequest>() {
    override fun writeFields(out: Writer, value: UpdateUserOnlineStatusRequest) {
        out.list(1, DeviceTypeCodec, value.deviceTypes)
        out.one(2, UserStatusCodec, value.userStatus)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateUserOnlineStatusRequest(
        fields.list(1, DeviceTypeCodec),
        fields.one(2, UserStatusCodec) ?: UserStatus(0),
        fields.list(15, ValueCodec),
    )
}

/** Changes the given parts of my profile, or my password. */
data class UpdateUserRequest(
    val password: String? = null,
    val name: String? = null,
    val intro: String? = null,
    val profilePicture: String? = null,
    val profileAccessStrategy: ProfileAccessStrategy? = null,
    val userDefinedAttributes: Map<String, Value> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateUserRequestCodec : StructCodec<UpdateUserRequest>() {
    override fun writeFields(out: Writer, value: UpdateUserRequest) {
        out.one(1, StringCodec, value.password)
        out.one(2, StringCodec, value.name)
        out.one(3, StringCodec, value.intro)
        out.one(4, StringCodec, value.profilePicture)
        out.one(5, ProfileAccessStrategyCodec, value.profileAccessStrategy)
        out.map(6, StringCodec, ValueCodec, value.userDefinedAttributes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateUserRequest(
        fields.one(1, StringCodec),
        fields.one(2, StringCodec),
        fields.one(3, StringCodec),
        fields.one(4, StringCodec),
        fields.one(5, ProfileAccessStrategyCodec),
        fields.map(6, StringCodec, ValueCodec),
        fields.list(15, ValueCodec),
    )
}

/** Merges values into my settings. */
data class UpdateUserSettingsRequest(
    val settings: Map<String, Value> = emptyMap(),
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateUserSettingsRequestCodec : StructCodec<UpdateUserSettingsRequest>() {
    override fun writeFields(out: Writer, value: UpdateUserSettingsRequest) {
        out.map(1, StringCodec, ValueCodec, value.settings)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateUserSettingsRequest(
        fields.map(1, StringCodec, ValueCodec),
        fields.list(15, ValueCodec),
    )
}

/** Removes the named settings, or all that can be removed. */
data class DeleteUserSettingsRequest(
    val names: List<String> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteUserSettingsRequestCodec : StructCodec<DeleteUserSettingsRequest>() {
    override fun writeFields(out: Writer, value: DeleteUserSettingsRequest) {
        out.list(1, StringCodec, value.names)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteUserSettingsRequest(
        fields.list(1, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Reads my settings. */
data class QueryUserSettingsRequest(
    val names: List<String> = emptyList(),
    val lastUpdatedDateStart: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryUserSettingsRequestCodec : StructCodec<QueryUserSettingsRequest>() {
    override fun writeFields(out: Writer, value: QueryUserSettingsRequest) {
        out.list(1, StringCodec, value.names)
        out.one(2, LongCodec, value.lastUpdatedDateStart)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryUserSettingsRequest(
        fields.list(1, StringCodec),
        fields.one(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** A stored message. In a group, `recipient_id` repeats the group's id. */
data class Message(
    val id: Long? = null,
    val deliveryDate: Long? = null,
    val modificationDate: Long? = null,
    val text: String? = null,
    val senderId: Long? = null,
    val groupId: Long? = null,
    val isSystemMessage: Boolean? = null,
    val recipientId: Long? = null,
    val records: List<ByteArray> = emptyList(),
    val sequenceId: Int? = null,
    val preMessageId: Long? = null,
    val reactionGroups: List<MessageReactionGroup> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
    val clientKey: ByteArray? = null,
    val recallDate: Long? = null,
    val isChanged: Boolean = false,
)

internal object MessageCodec : StructCodec<Message>() {
    override fun writeFields(out: Writer, value: Message) {
        out.one(1, LongCodec, value.id)
        out.one(2, LongCodec, value.deliveryDate)
        out.one(3, LongCodec, value.modificationDate)
        out.one(4, StringCodec, value.text)
        out.one(5, LongCodec, value.senderId)
        out.one(6, LongCodec, value.groupId)
        out.one(7, BooleanCodec, value.isSystemMessage)
        out.one(8, LongCodec, value.recipientId)
        out.list(9, ByteArrayCodec, value.records)
        out.one(10, IntCodec, value.sequenceId)
        out.one(11, LongCodec, value.preMessageId)
        out.list(12, MessageReactionGroupCodec, value.reactionGroups)
        out.list(15, ValueCodec, value.customAttributes)
        out.one(100, ByteArrayCodec, value.clientKey)
        out.one(101, LongCodec, value.recallDate)
        out.one(102, BooleanCodec, value.isChanged)
    }

    override fun readFields(fields: Fields) = Message(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, LongCodec),
        fields.one(4, StringCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.one(7, BooleanCodec),
        fields.one(8, LongCodec),
        fields.list(9, ByteArrayCodec),
        fields.one(10, IntCodec),
        fields.one(11, LongCodec),
        fields.list(12, MessageReactionGroupCodec),
        fields.list(15, ValueCodec),
        fields.one(100, ByteArrayCodec),
        fields.one(101, LongCodec),
        fields.one(102, BooleanCodec) ?: false,
    )
}

/** Everyone who reacted to a message in one way. */
data class MessageReactionGroup(
    val reactionType: Int = 0,
    val reactionCount: Int = 0,
    val userInfos: List<UserInfo> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object MessageReactionGroupCodec : StructCodec<MessageReactionGroup>() {
    override fun writeFields(out: Writer, value: MessageReactionGroup) {
        out.one(1, IntCodec, value.reactionType)
        out.one(2, IntCodec, value.reactionCount)
        out.list(3, UserInfoCodec, value.userInfos)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = MessageReactionGroup(
        fields.one(1, IntCodec) ?: 0,
        fields.one(2, IntCodec) ?: 0,
        fields.list(3, UserInfoCodec),
        fields.list(15, ValueCodec),
    )
}

/** The result of a query. */
data class Messages(
    val messages: List<Message> = emptyList(),
)

internal object MessagesCodec : StructCodec<Messages>() {
    override fun writeFields(out: Writer, value: Messages) {
        out.list(1, MessageCodec, value.messages)
    }

    override fun readFields(fields: Fields) = Messages(
        fields.list(1, MessageCodec),
    )
}

/** One conversation's part of a query, and how many messages match in all. */
data class MessagesWithTotal(
    val total: Int = 0,
    val isGroupMessage: Boolean = false,
    val fromId: Long = 0,
    val messages: List<Message> = emptyList(),
)

internal object MessagesWithTotalCodec : StructCodec<MessagesWithTotal>() {
    override fun writeFields(out: Writer, value: MessagesWithTotal) {
        out.one(1, IntCodec, value.total)
        out.one(2, BooleanCodec, value.isGroupMessage)
        out.one(3, LongCodec, value.fromId)
        out.list(4, MessageCodec, value.messages)
    }

    override fun readFields(fields: Fields) = MessagesWithTotal(
        fields.one(1, IntCodec) ?: 0,
        fields.one(2, BooleanCodec) ?: false,
        fields.one(3, LongCodec) ?: 0,
        fields.list(4, MessageCodec),
    )
}

/** The result of a query with totals. */
data class MessagesWithTotalList(
    val messagesWithTotalList: List<MessagesWithTotal> = emptyList(),
)

internal object MessagesWithTotalListCodec : StructCodec<MessagesWithTotalList>() {
    override fun writeFields(out: Writer, value: MessagesWithTotalList) {
        out.list(1, MessagesWithTotalCodec, value.messagesWithTotalList)
    }

    override fun readFields(fields: Fields) = MessagesWithTotalList(
        fields.list(1, MessagesWithTotalCodec),
    )
}

/** Sends a message or, with `message_id`, forwards one. Recipients get it with id and date filled in. */
data class CreateMessageRequest(
    val messageId: Long? = null,
    val isSystemMessage: Boolean? = null,
    val groupId: Long? = null,
    val recipientId: Long? = null,
    val deliveryDate: Long? = null,
    val text: String? = null,
    val records: List<ByteArray> = emptyList(),
    val burnAfter: Int? = null,
    val preMessageId: Long? = null,
    val customAttributes: List<Value> = emptyList(),
    val clientKey: ByteArray? = null,
)

internal object CreateMessageRequestCodec : StructCodec<CreateMessageRequest>() {
    override fun writeFields(out: Writer, value: CreateMessageRequest) {
        out.one(1, LongCodec, value.messageId)
        out.one(2, BooleanCodec, value.isSystemMessage)
        out.one(3, LongCodec, value.groupId)
        out.one(4, LongCodec, value.recipientId)
        out.one(5, LongCodec, value.deliveryDate)
        out.one(6, StringCodec, value.text)
        out.list(7, ByteArrayCodec, value.records)
        out.one(8, IntCodec, value.burnAfter)
        out.one(9, LongCodec, value.preMessageId)
        out.list(15, ValueCodec, value.customAttributes)
        out.one(100, ByteArrayCodec, value.clientKey)
    }

    override fun readFields(fields: Fields) = CreateMessageRequest(
        fields.one(1, LongCodec),
        fields.one(2, BooleanCodec),
        fields.one(3, LongCodec),
        fields.one(4, LongCodec),
        fields.one(5, LongCodec),
        fields.one(6, StringCodec),
        fields.list(7, ByteArrayCodec),
        fields.one(8, IntCodec),
        fields.one(9, LongCodec),
        fields.list(15, ValueCodec),
        fields.one(100, ByteArrayCodec),
    )
}

/** Finds messages sent to me or to my groups, in the order of their delivery dates. */
data class QueryMessagesRequest(
    val ids: List<Long> = emptyList(),
    val areGroupMessages: Boolean? = null,
    val areSystemMessages: Boolean? = null,
    val fromIds: List<Long> = emptyList(),
    val deliveryDateStart: Long? = null,
    val deliveryDateEnd: Long? = null,
    val maxCount: Int? = null,
    val withTotal: Boolean = false,
    val descending: Boolean? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryMessagesRequestCodec : StructCodec<QueryMessagesRequest>() {
    override fun writeFields(out: Writer, value: QueryMessagesRequest) {
        out.list(1, LongCodec, value.ids)
        out.one(2, BooleanCodec, value.areGroupMessages)
        out.one(3, BooleanCodec, value.areSystemMessages)
        out.list(4, LongCodec, value.fromIds)
        out.one(5, LongCodec, value.deliveryDateStart)
        out.one(6, LongCodec, value.deliveryDateEnd)
        out.one(7, IntCodec, value.maxCount)
        out.one(8, BooleanCodec, value.withTotal)
        out.one(9, BooleanCodec, value.descending)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryMessagesRequest(
        fields.list(1, LongCodec),
        fields.one(2, BooleanCodec),
        fields.one(3, BooleanCodec),
        fields.list(4, LongCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.one(7, IntCodec),
        fields.one(8, BooleanCodec) ?: false,
        fields.one(9, BooleanCodec),
        fields.list(15, ValueCodec),
    )
}

/** Edits a message or, with `recall_date`, recalls it. */
data class UpdateMessageRequest(
    val messageId: Long = 0,
    val text: String? = null,
    val records: List<ByteArray> = emptyList(),
    val recallDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateMessageRequestCodec : StructCodec<UpdateMessageRequest>() {
    override fun writeFields(out: Writer, value: UpdateMessageRequest) {
        out.one(1, LongCodec, value.messageId)
        out.one(2, StringCodec, value.text)
        out.list(3, ByteArrayCodec, value.records)
        out.one(4, LongCodec, value.recallDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateMessageRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, StringCodec),
        fields.list(3, ByteArrayCodec),
        fields.one(4, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Adds my reactions. The app decides what a type means. */
data class CreateMessageReactionsRequest(
    val messageId: Long = 0,
    val reactionTypes: List<Int> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateMessageReactionsRequestCodec : StructCodec<CreateMessageReactionsRequest>() {
    override fun writeFields(out: Writer, value: CreateMessageReactionsRequest) {
        out.one(1, LongCodec, value.messageId)
        out.list(2, IntCodec, value.reactionTypes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateMessageReactionsRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(2, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Removes my reactions. */
data class DeleteMessageReactionsRequest(
    val messageId: Long = 0,
    val reactionTypes: List<Int> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteMessageReactionsRequestCodec : StructCodec<DeleteMessageReactionsRequest>() {
    override fun writeFields(out: Writer, value: DeleteMessageReactionsRequest) {
        out.one(1, LongCodec, value.messageId)
        out.list(2, IntCodec, value.reactionTypes)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteMessageReactionsRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(2, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** One user's wish to befriend another. */
data class UserFriendRequest(
    val id: Long? = null,
    val creationDate: Long? = null,
    val content: String? = null,
    val requestStatus: RequestStatus? = null,
    val reason: String? = null,
    val expirationDate: Long? = null,
    val requesterId: Long? = null,
    val recipientId: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UserFriendRequestCodec : StructCodec<UserFriendRequest>() {
    override fun writeFields(out: Writer, value: UserFriendRequest) {
        out.one(1, LongCodec, value.id)
        out.one(2, LongCodec, value.creationDate)
        out.one(3, StringCodec, value.content)
        out.one(4, RequestStatusCodec, value.requestStatus)
        out.one(5, StringCodec, value.reason)
        out.one(6, LongCodec, value.expirationDate)
        out.one(7, LongCodec, value.requesterId)
        out.one(8, LongCodec, value.recipientId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UserFriendRequest(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(4, RequestStatusCodec),
        fields.one(5, StringCodec),
        fields.one(6, LongCodec),
        fields.one(7, LongCodec),
        fields.one(8, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Friend requests, with the version of their list. */
data class UserFriendRequestsWithVersion(
    val userFriendRequests: List<UserFriendRequest> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object UserFriendRequestsWithVersionCodec : StructCodec<UserFriendRequestsWithVersion>() {
    override fun writeFields(out: Writer, value: UserFriendRequestsWithVersion) {
        out.list(1, UserFriendRequestCodec, value.userFriendRequests)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = UserFriendRequestsWithVersion(
        fields.list(1, UserFriendRequestCodec),
        fields.one(2, LongCodec),
    )
}

/** How the owner regards another user. A block date makes it a block. */
data class UserRelationship(
    val ownerId: Long? = null,
    val relatedUserId: Long? = null,
    val blockDate: Long? = null,
    val groupIndex: Long? = null,
    val establishmentDate: Long? = null,
    val name: String? = null,
    val note: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UserRelationshipCodec : StructCodec<UserRelationship>() {
    override fun writeFields(out: Writer, value: UserRelationship) {
        out.one(1, LongCodec, value.ownerId)
        out.one(2, LongCodec, value.relatedUserId)
        out.one(3, LongCodec, value.blockDate)
        out.one(4, LongCodec, value.groupIndex)
        out.one(5, LongCodec, value.establishmentDate)
        out.one(6, StringCodec, value.name)
        out.one(7, StringCodec, value.note)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UserRelationship(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, LongCodec),
        fields.one(4, LongCodec),
        fields.one(5, LongCodec),
        fields.one(6, StringCodec),
        fields.one(7, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Relationships, with the version of their list. */
data class UserRelationshipsWithVersion(
    val userRelationships: List<UserRelationship> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object UserRelationshipsWithVersionCodec : StructCodec<UserRelationshipsWithVersion>() {
    override fun writeFields(out: Writer, value: UserRelationshipsWithVersion) {
        out.list(1, UserRelationshipCodec, value.userRelationships)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = UserRelationshipsWithVersion(
        fields.list(1, UserRelationshipCodec),
        fields.one(2, LongCodec),
    )
}

/** A folder of contacts. Index 0 is the default one. */
data class UserRelationshipGroup(
    val index: Int = 0,
    val name: String = "",
    val customAttributes: List<Value> = emptyList(),
)

internal object UserRelationshipGroupCodec : StructCodec<UserRelationshipGroup>() {
    override fun writeFields(out: Writer, value: UserRelationshipGroup) {
        out.one(1, IntCodec, value.index)
        out.one(2, StringCodec, value.name)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UserRelationshipGroup(
        fields.one(1, IntCodec) ?: 0,
        fields.one(2, StringCodec) ?: "",
        fields.list(15, ValueCodec),
    )
}

/** Folders of contacts, with the version of their list. */
data class UserRelationshipGroupsWithVersion(
    val userRelationshipGroups: List<UserRelationshipGroup> = emptyList(),
    val lastUpdatedDate: Long? = null,
)

internal object UserRelationshipGroupsWithVersionCodec : StructCodec<UserRelationshipGroupsWithVersion>() {
    override fun writeFields(out: Writer, value: UserRelationshipGroupsWithVersion) {
        out.list(1, UserRelationshipGroupCodec, value.userRelationshipGroups)
        out.one(2, LongCodec, value.lastUpdatedDate)
    }

    override fun readFields(fields: Fields) = UserRelationshipGroupsWithVersion(
        fields.list(1, UserRelationshipGroupCodec),
        fields.one(2, LongCodec),
    )
}

/** Asks a user to become a friend. */
data class CreateFriendRequestRequest(
    val recipientId: Long = 0,
    val content: String = "",
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateFriendRequestRequestCodec : StructCodec<CreateFriendRequestRequest>() {
    override fun writeFields(out: Writer, value: CreateFriendRequestRequest) {
        out.one(1, LongCodec, value.recipientId)
        out.one(2, StringCodec, value.content)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateFriendRequestRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, StringCodec) ?: "",
        fields.list(15, ValueCodec),
    )
}

/** Takes back a pending friend request. */
data class DeleteFriendRequestRequest(
    val requestId: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteFriendRequestRequestCodec : StructCodec<DeleteFriendRequestRequest>() {
    override fun writeFields(out: Writer, value: DeleteFriendRequestRequest) {
        out.one(1, LongCodec, value.requestId)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteFriendRequestRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** Lists the friend requests that I sent or received. */
data class QueryFriendRequestsRequest(
    val areSentByMe: Boolean = false,
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryFriendRequestsRequestCodec : StructCodec<QueryFriendRequestsRequest>() {
    override fun writeFields(out: Writer, value: QueryFriendRequestsRequest) {
        out.one(1, BooleanCodec, value.areSentByMe)
        out.one(2, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryFriendRequestsRequest(
        fields.one(1, BooleanCodec) ?: false,
        fields.one(2, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Replies to a friend request. */
data class UpdateFriendRequestRequest(
    val requestId: Long = 0,
    val responseAction: ResponseAction = ResponseAction(0),
    val reason: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateFriendRequestRequestCodec : StructCodec<UpdateFriendRequestRequest>() {
    override fun writeFields(out: Writer, value: UpdateFriendRequestRequest) {
        out.one(1, LongCodec, value.requestId)
        out.one(2, ResponseActionCodec, value.responseAction)
        out.one(3, StringCodec, value.reason)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateFriendRequestRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, ResponseActionCodec) ?: ResponseAction(0),
        fields.one(3, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Adds a contact or a block. */
data class CreateRelationshipRequest(
    val userId: Long = 0,
    val blocked: Boolean = false,
    val groupIndex: Int? = null,
    val name: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateRelationshipRequestCodec : StructCodec<CreateRelationshipRequest>() {
    override fun writeFields(out: Writer, value: CreateRelationshipRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, BooleanCodec, value.blocked)
        out.one(3, IntCodec, value.groupIndex)
        out.one(4, StringCodec, value.name)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateRelationshipRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, BooleanCodec) ?: false,
        fields.one(3, IntCodec),
        fields.one(4, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Removes a relationship, or only its place in one folder. */
data class DeleteRelationshipRequest(
    val userId: Long = 0,
    val groupIndex: Int? = null,
    val targetGroupIndex: Int? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteRelationshipRequestCodec : StructCodec<DeleteRelationshipRequest>() {
    override fun writeFields(out: Writer, value: DeleteRelationshipRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, IntCodec, value.groupIndex)
        out.one(3, IntCodec, value.targetGroupIndex)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteRelationshipRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, IntCodec),
        fields.one(3, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists the ids of my contacts and blocks. */
data class QueryRelatedUserIdsRequest(
    val blocked: Boolean? = null,
    val groupIndexes: List<Int> = emptyList(),
    val lastUpdatedDate: Long? = null,
    val userIdsForCommonRelationships: List<Long> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryRelatedUserIdsRequestCodec : StructCodec<QueryRelatedUserIdsRequest>() {
    override fun writeFields(out: Writer, value: QueryRelatedUserIdsRequest) {
        out.one(1, BooleanCodec, value.blocked)
        out.list(2, IntCodec, value.groupIndexes)
        out.one(3, LongCodec, value.lastUpdatedDate)
        out.list(4, LongCodec, value.userIdsForCommonRelationships)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryRelatedUserIdsRequest(
        fields.one(1, BooleanCodec),
        fields.list(2, IntCodec),
        fields.one(3, LongCodec),
        fields.list(4, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists my contacts and blocks. */
data class QueryRelationshipsRequest(
    val userIds: List<Long> = emptyList(),
    val blocked: Boolean? = null,
    val groupIndexes: List<Int> = emptyList(),
    val lastUpdatedDate: Long? = null,
    val userIdsForCommonRelationships: List<Long> = emptyList(),
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryRelationshipsRequestCodec : StructCodec<QueryRelationshipsRequest>() {
    override fun writeFields(out: Writer, value: QueryRelationshipsRequest) {
        out.list(1, LongCodec, value.userIds)
        out.one(2, BooleanCodec, value.blocked)
        out.list(3, IntCodec, value.groupIndexes)
        out.one(4, LongCodec, value.lastUpdatedDate)
        out.list(5, LongCodec, value.userIdsForCommonRelationships)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryRelationshipsRequest(
        fields.list(1, LongCodec),
        fields.one(2, BooleanCodec),
        fields.list(3, IntCodec),
        fields.one(4, LongCodec),
        fields.list(5, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Renames, blocks, unblocks or moves a contact. */
data class UpdateRelationshipRequest(
    val userId: Long = 0,
    val blocked: Boolean? = null,
    val newGroupIndex: Int? = null,
    val deleteGroupIndex: Int? = null,
    val name: String? = null,
    val note: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateRelationshipRequestCodec : StructCodec<UpdateRelationshipRequest>() {
    override fun writeFields(out: Writer, value: UpdateRelationshipRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, BooleanCodec, value.blocked)
        out.one(3, IntCodec, value.newGroupIndex)
        out.one(4, IntCodec, value.deleteGroupIndex)
        out.one(5, StringCodec, value.name)
        out.one(6, StringCodec, value.note)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateRelationshipRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, BooleanCodec),
        fields.one(3, IntCodec),
        fields.one(4, IntCodec),
        fields.one(5, StringCodec),
        fields.one(6, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Makes a folder of contacts. */
data class CreateRelationshipGroupRequest(
    val name: String = "",
    val customAttributes: List<Value> = emptyList(),
)

internal object CreateRelationshipGroupRequestCodec : StructCodec<CreateRelationshipGroupRequest>() {
    override fun writeFields(out: Writer, value: CreateRelationshipGroupRequest) {
        out.one(1, StringCodec, value.name)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = CreateRelationshipGroupRequest(
        fields.one(1, StringCodec) ?: "",
        fields.list(15, ValueCodec),
    )
}

/** Removes a folder and moves its contacts to another. */
data class DeleteRelationshipGroupRequest(
    val groupIndex: Int = 0,
    val targetGroupIndex: Int? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteRelationshipGroupRequestCodec : StructCodec<DeleteRelationshipGroupRequest>() {
    override fun writeFields(out: Writer, value: DeleteRelationshipGroupRequest) {
        out.one(1, IntCodec, value.groupIndex)
        out.one(2, IntCodec, value.targetGroupIndex)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteRelationshipGroupRequest(
        fields.one(1, IntCodec) ?: 0,
        fields.one(2, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Defined by Turms, but no request kind carries it. */
data class DeleteRelationshipGroupMemberRequest(
    val userId: Long = 0,
    val groupIndex: Int = 0,
    val targetGroupIndex: Int? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteRelationshipGroupMemberRequestCodec : StructCodec<DeleteRelationshipGroupMemberRequest>() {
    override fun writeFields(out: Writer, value: DeleteRelationshipGroupMemberRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, IntCodec, value.groupIndex)
        out.one(3, IntCodec, value.targetGroupIndex)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteRelationshipGroupMemberRequest(
        fields.one(1, LongCodec) ?: 0,
        fields.one(2, IntCodec) ?: 0,
        fields.one(3, IntCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists my folders of contacts. */
data class QueryRelationshipGroupsRequest(
    val lastUpdatedDate: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryRelationshipGroupsRequestCodec : StructCodec<QueryRelationshipGroupsRequest>() {
    override fun writeFields(out: Writer, value: QueryRelationshipGroupsRequest) {
        out.one(1, LongCodec, value.lastUpdatedDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryRelationshipGroupsRequest(
        fields.one(1, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Renames a folder of contacts. */
data class UpdateRelationshipGroupRequest(
    val groupIndex: Int = 0,
    val newName: String = "",
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateRelationshipGroupRequestCodec : StructCodec<UpdateRelationshipGroupRequest>() {
    override fun writeFields(out: Writer, value: UpdateRelationshipGroupRequest) {
        out.one(1, IntCodec, value.groupIndex)
        out.one(2, StringCodec, value.newName)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateRelationshipGroupRequest(
        fields.one(1, IntCodec) ?: 0,
        fields.one(2, StringCodec) ?: "",
        fields.list(15, ValueCodec),
    )
}

/** Logs in. `version` is 1. */
data class CreateSessionRequest(
    val version: Int = 0,
    val userId: Long = 0,
    val password: String? = null,
    val userStatus: UserStatus? = null,
    val deviceType: DeviceType = DeviceType(0),
    val deviceDetails: Map<String, String> = emptyMap(),
    val location: UserLocation? = null,
    val customAttributes: List<Value> = emptyList(),
    val resumeToken: ByteArray? = null,
    val wantsResumeToken: Boolean = false,
    val asksForSync: Boolean = false,
)

internal object CreateSessionRequestCodec : StructCodec<CreateSessionRequest>() {
    override fun writeFields(out: Writer, value: CreateSessionRequest) {
        out.one(1, IntCodec, value.version)
        out.one(2, LongCodec, value.userId)
        out.one(3, StringCodec, value.password)
        out.one(4, UserStatusCodec, value.userStatus)
        out.one(5, DeviceTypeCodec, value.deviceType)
        out.map(6, StringCodec, StringCodec, value.deviceDetails)
        out.one(7, UserLocationCodec, value.location)
        out.list(15, ValueCodec, value.customAttributes)
        out.one(100, ByteArrayCodec, value.resumeToken)
        out.one(101, BooleanCodec, value.wantsResumeToken)
        out.one(102, BooleanCodec, value.asksForSync)
    }

    override fun readFields(fields: Fields) = CreateSessionRequest(
        fields.one(1, IntCodec) ?: 0,
        fields.one(2, LongCodec) ?: 0,
        fields.one(3, StringCodec),
        fields.one(4, UserStatusCodec),
        fields.one(5, DeviceTypeCodec) ?: DeviceType(0),
        fields.map(6, StringCodec, StringCodec),
        fields.one(7, UserLocationCodec),
        fields.list(15, ValueCodec),
        fields.one(100, ByteArrayCodec),
        fields.one(101, BooleanCodec) ?: false,
        fields.one(102, BooleanCodec) ?: false,
    )
}

/** Logs out. A close status comes in place of a response. */
data class DeleteSessionRequest(
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteSessionRequestCodec : StructCodec<DeleteSessionRequest>() {
    override fun writeFields(out: Writer, value: DeleteSessionRequest) {
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteSessionRequest(
        fields.list(15, ValueCodec),
    )
}

/** Sent just before the response to a login. */
data class UserSession(
    val sessionId: String = "",
    val serverId: String = "",
    val customAttributes: List<Value> = emptyList(),
    val resumeToken: ByteArray? = null,
    val hasSync: Boolean = false,
    val resumeTokenSeconds: Int = 0,
)

internal object UserSessionCodec : StructCodec<UserSession>() {
    override fun writeFields(out: Writer, value: UserSession) {
        out.one(1, StringCodec, value.sessionId)
        out.one(2, StringCodec, value.serverId)
        out.list(15, ValueCodec, value.customAttributes)
        out.one(100, ByteArrayCodec, value.resumeToken)
        out.one(101, BooleanCodec, value.hasSync)
        out.one(102, IntCodec, value.resumeTokenSeconds)
    }

    override fun readFields(fields: Fields) = UserSession(
        fields.one(1, StringCodec) ?: "",
        fields.one(2, StringCodec) ?: "",
        fields.list(15, ValueCodec),
        fields.one(100, ByteArrayCodec),
        fields.one(101, BooleanCodec) ?: false,
        fields.one(102, IntCodec) ?: 0,
    )
}

/** A stored file. */
data class StorageResourceInfo(
    val idNum: Long? = null,
    val idStr: String? = null,
    val name: String? = null,
    val mediaType: String? = null,
    val uploaderId: Long = 0,
    val creationDate: Long = 0,
    val customAttributes: List<Value> = emptyList(),
)

internal object StorageResourceInfoCodec : StructCodec<StorageResourceInfo>() {
    override fun writeFields(out: Writer, value: StorageResourceInfo) {
        out.one(1, LongCodec, value.idNum)
        out.one(2, StringCodec, value.idStr)
        out.one(3, StringCodec, value.name)
        out.one(4, StringCodec, value.mediaType)
        out.one(5, LongCodec, value.uploaderId)
        out.one(6, LongCodec, value.creationDate)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = StorageResourceInfo(
        fields.one(1, LongCodec),
        fields.one(2, StringCodec),
        fields.one(3, StringCodec),
        fields.one(4, StringCodec),
        fields.one(5, LongCodec) ?: 0,
        fields.one(6, LongCodec) ?: 0,
        fields.list(15, ValueCodec),
    )
}

/** The result of a query for attachments. */
data class StorageResourceInfos(
    val infos: List<StorageResourceInfo> = emptyList(),
)

internal object StorageResourceInfosCodec : StructCodec<StorageResourceInfos>() {
    override fun writeFields(out: Writer, value: StorageResourceInfos) {
        out.list(1, StorageResourceInfoCodec, value.infos)
    }

    override fun readFields(fields: Fields) = StorageResourceInfos(
        fields.list(1, StorageResourceInfoCodec),
    )
}

/** Deletes a file. */
data class DeleteResourceRequest(
    val type: StorageResourceType = StorageResourceType(0),
    val idNum: Long? = null,
    val idStr: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object DeleteResourceRequestCodec : StructCodec<DeleteResourceRequest>() {
    override fun writeFields(out: Writer, value: DeleteResourceRequest) {
        out.one(1, StorageResourceTypeCodec, value.type)
        out.one(2, LongCodec, value.idNum)
        out.one(3, StringCodec, value.idStr)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = DeleteResourceRequest(
        fields.one(1, StorageResourceTypeCodec) ?: StorageResourceType(0),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Asks where to download a file. */
data class QueryResourceDownloadInfoRequest(
    val type: StorageResourceType = StorageResourceType(0),
    val idNum: Long? = null,
    val idStr: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryResourceDownloadInfoRequestCodec : StructCodec<QueryResourceDownloadInfoRequest>() {
    override fun writeFields(out: Writer, value: QueryResourceDownloadInfoRequest) {
        out.one(1, StorageResourceTypeCodec, value.type)
        out.one(2, LongCodec, value.idNum)
        out.one(3, StringCodec, value.idStr)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryResourceDownloadInfoRequest(
        fields.one(1, StorageResourceTypeCodec) ?: StorageResourceType(0),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Asks where to upload a file. */
data class QueryResourceUploadInfoRequest(
    val type: StorageResourceType = StorageResourceType(0),
    val idNum: Long? = null,
    val idStr: String? = null,
    val name: String? = null,
    val mediaType: String? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryResourceUploadInfoRequestCodec : StructCodec<QueryResourceUploadInfoRequest>() {
    override fun writeFields(out: Writer, value: QueryResourceUploadInfoRequest) {
        out.one(1, StorageResourceTypeCodec, value.type)
        out.one(2, LongCodec, value.idNum)
        out.one(3, StringCodec, value.idStr)
        out.one(4, StringCodec, value.name)
        out.one(5, StringCodec, value.mediaType)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryResourceUploadInfoRequest(
        fields.one(1, StorageResourceTypeCodec) ?: StorageResourceType(0),
        fields.one(2, LongCodec),
        fields.one(3, StringCodec),
        fields.one(4, StringCodec),
        fields.one(5, StringCodec),
        fields.list(15, ValueCodec),
    )
}

/** Lists the attachments shared with me or by me. */
data class QueryMessageAttachmentInfosRequest(
    val userIds: List<Long> = emptyList(),
    val groupIds: List<Long> = emptyList(),
    val creationDateStart: Long? = null,
    val creationDateEnd: Long? = null,
    val inPrivateConversation: Boolean? = null,
    val areSharedByMe: Boolean? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object QueryMessageAttachmentInfosRequestCodec : StructCodec<QueryMessageAttachmentInfosRequest>() {
    override fun writeFields(out: Writer, value: QueryMessageAttachmentInfosRequest) {
        out.list(1, LongCodec, value.userIds)
        out.list(2, LongCodec, value.groupIds)
        out.one(3, LongCodec, value.creationDateStart)
        out.one(4, LongCodec, value.creationDateEnd)
        out.one(5, BooleanCodec, value.inPrivateConversation)
        out.one(6, BooleanCodec, value.areSharedByMe)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = QueryMessageAttachmentInfosRequest(
        fields.list(1, LongCodec),
        fields.list(2, LongCodec),
        fields.one(3, LongCodec),
        fields.one(4, LongCodec),
        fields.one(5, BooleanCodec),
        fields.one(6, BooleanCodec),
        fields.list(15, ValueCodec),
    )
}

/** Shares an attachment, or stops sharing it. */
data class UpdateMessageAttachmentInfoRequest(
    val attachmentIdNum: Long? = null,
    val attachmentIdStr: String? = null,
    val userIdToShareWith: Long? = null,
    val userIdToUnshareWith: Long? = null,
    val groupIdToShareWith: Long? = null,
    val groupIdToUnshareWith: Long? = null,
    val customAttributes: List<Value> = emptyList(),
)

internal object UpdateMessageAttachmentInfoRequestCodec : StructCodec<UpdateMessageAttachmentInfoRequest>() {
    override fun writeFields(out: Writer, value: UpdateMessageAttachmentInfoRequest) {
        out.one(1, LongCodec, value.attachmentIdNum)
        out.one(2, StringCodec, value.attachmentIdStr)
        out.one(3, LongCodec, value.userIdToShareWith)
        out.one(4, LongCodec, value.userIdToUnshareWith)
        out.one(5, LongCodec, value.groupIdToShareWith)
        out.one(6, LongCodec, value.groupIdToUnshareWith)
        out.list(15, ValueCodec, value.customAttributes)
    }

    override fun readFields(fields: Fields) = UpdateMessageAttachmentInfoRequest(
        fields.one(1, LongCodec),
        fields.one(2, StringCodec),
        fields.one(3, LongCodec),
        fields.one(4, LongCodec),
        fields.one(5, LongCodec),
        fields.one(6, LongCodec),
        fields.list(15, ValueCodec),
    )
}

/** Messages, and the cursor for what follows. `reset` says that the given cursor is void. */
data class MessagePage(
    val messages: List<Message> = emptyList(),
    val cursor: ByteArray = ByteArray(0),
    val hasMore: Boolean = false,
    val reset: Boolean = false,
)

internal object MessagePageCodec : StructCodec<MessagePage>() {
    override fun writeFields(out: Writer, value: MessagePage) {
        out.list(1, MessageCodec, value.messages)
        out.one(2, ByteArrayCodec, value.cursor)
        out.one(3, BooleanCodec, value.hasMore)
        out.one(4, BooleanCodec, value.reset)
    }

    override fun readFields(fields: Fields) = MessagePage(
        fields.list(1, MessageCodec),
        fields.one(2, ByteArrayCodec) ?: ByteArray(0),
        fields.one(3, BooleanCodec) ?: false,
        fields.one(4, BooleanCodec) ?: false,
    )
}

/** One row of the conversation list. */
data class ConversationSummary(
    val userId: Long? = null,
    val groupId: Long? = null,
    val lastMessage: Message? = null,
    val unreadCount: Int = 0,
    val readDate: Long? = null,
)

internal object ConversationSummaryCodec : StructCodec<ConversationSummary>() {
    override fun writeFields(out: Writer, value: ConversationSummary) {
        out.one(1, LongCodec, value.userId)
        out.one(2, LongCodec, value.groupId)
        out.one(3, MessageCodec, value.lastMessage)
        out.one(4, IntCodec, value.unreadCount)
        out.one(5, LongCodec, value.readDate)
    }

    override fun readFields(fields: Fields) = ConversationSummary(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, MessageCodec),
        fields.one(4, IntCodec) ?: 0,
        fields.one(5, LongCodec),
    )
}

/** Conversations, latest first, and the cursor for what follows. */
data class ConversationList(
    val conversations: List<ConversationSummary> = emptyList(),
    val cursor: ByteArray = ByteArray(0),
    val hasMore: Boolean = false,
)

internal object ConversationListCodec : StructCodec<ConversationList>() {
    override fun writeFields(out: Writer, value: ConversationList) {
        out.list(1, ConversationSummaryCodec, value.conversations)
        out.one(2, ByteArrayCodec, value.cursor)
        out.one(3, BooleanCodec, value.hasMore)
    }

    override fun readFields(fields: Fields) = ConversationList(
        fields.list(1, ConversationSummaryCodec),
        fields.one(2, ByteArrayCodec) ?: ByteArray(0),
        fields.one(3, BooleanCodec) ?: false,
    )
}

/** Fetches what changed for me after a cursor. */
data class SyncMessagesRequest(
    val cursor: ByteArray? = null,
    val maxCount: Int? = null,
)

internal object SyncMessagesRequestCodec : StructCodec<SyncMessagesRequest>() {
    override fun writeFields(out: Writer, value: SyncMessagesRequest) {
        out.one(1, ByteArrayCodec, value.cursor)
        out.one(2, IntCodec, value.maxCount)
    }

    override fun readFields(fields: Fields) = SyncMessagesRequest(
        fields.one(1, ByteArrayCodec),
        fields.one(2, IntCodec),
    )
}

/** Lists my conversations with their unread counts. */
data class QueryConversationListRequest(
    val cursor: ByteArray? = null,
    val maxCount: Int? = null,
)

internal object QueryConversationListRequestCodec : StructCodec<QueryConversationListRequest>() {
    override fun writeFields(out: Writer, value: QueryConversationListRequest) {
        out.one(1, ByteArrayCodec, value.cursor)
        out.one(2, IntCodec, value.maxCount)
    }

    override fun readFields(fields: Fields) = QueryConversationListRequest(
        fields.one(1, ByteArrayCodec),
        fields.one(2, IntCodec),
    )
}

/** Pages through one conversation, both directions, newest first. */
data class QueryHistoryRequest(
    val userId: Long? = null,
    val groupId: Long? = null,
    val cursor: ByteArray? = null,
    val maxCount: Int? = null,
)

internal object QueryHistoryRequestCodec : StructCodec<QueryHistoryRequest>() {
    override fun writeFields(out: Writer, value: QueryHistoryRequest) {
        out.one(1, LongCodec, value.userId)
        out.one(2, LongCodec, value.groupId)
        out.one(3, ByteArrayCodec, value.cursor)
        out.one(4, IntCodec, value.maxCount)
    }

    override fun readFields(fields: Fields) = QueryHistoryRequest(
        fields.one(1, LongCodec),
        fields.one(2, LongCodec),
        fields.one(3, ByteArrayCodec),
        fields.one(4, IntCodec),
    )
}

/** Replaces the users whose status this session follows. */
data class WatchPresenceRequest(
    val userIds: List<Long> = emptyList(),
)

internal object WatchPresenceRequestCodec : StructCodec<WatchPresenceRequest>() {
    override fun writeFields(out: Writer, value: WatchPresenceRequest) {
        out.list(1, LongCodec, value.userIds)
    }

    override fun readFields(fields: Fields) = WatchPresenceRequest(
        fields.list(1, LongCodec),
    )
}

/** Everything that a client sends, but for the empty heartbeat. `request_id` must be positive. */
data class TurmsRequest(
    val requestId: Long? = null,
    val customAttributes: List<Value> = emptyList(),
    val createSessionRequest: CreateSessionRequest? = null,
    val deleteSessionRequest: DeleteSessionRequest? = null,
    val queryConversationsRequest: QueryConversationsRequest? = null,
    val updateConversationRequest: UpdateConversationRequest? = null,
    val updateTypingStatusRequest: UpdateTypingStatusRequest? = null,
    val createMessageRequest: CreateMessageRequest? = null,
    val queryMessagesRequest: QueryMessagesRequest? = null,
    val updateMessageRequest: UpdateMessageRequest? = null,
    val createGroupMembersRequest: CreateGroupMembersRequest? = null,
    val deleteGroupMembersRequest: DeleteGroupMembersRequest? = null,
    val queryGroupMembersRequest: QueryGroupMembersRequest? = null,
    val updateGroupMemberRequest: UpdateGroupMemberRequest? = null,
    val queryUserProfilesRequest: QueryUserProfilesRequest? = null,
    val queryNearbyUsersRequest: QueryNearbyUsersRequest? = null,
    val queryUserOnlineStatusesRequest: QueryUserOnlineStatusesRequest? = null,
    val updateUserLocationRequest: UpdateUserLocationRequest? = null,
    val updateUserOnlineStatusRequest: UpdateUserOnlineStatusRequest? = null,
    val updateUserRequest: UpdateUserRequest? = null,
    val updateUserSettingsRequest: UpdateUserSettingsRequest? = null,
    val deleteUserSettingsRequest: DeleteUserSettingsRequest? = null,
    val queryUserSettingsRequest: QueryUserSettingsRequest? = null,
    val createFriendRequestRequest: CreateFriendRequestRequest? = null,
    val createRelationshipGroupRequest: CreateRelationshipGroupRequest? = null,
    val createRelationshipRequest: CreateRelationshipRequest? = null,
    val deleteFriendRequestRequest: DeleteFriendRequestRequest? = null,
    val deleteRelationshipGroupRequest: DeleteRelationshipGroupRequest? = null,
    val deleteRelationshipRequest: DeleteRelationshipRequest? = null,
    val queryFriendRequestsRequest: QueryFriendRequestsRequest? = null,
    val queryRelatedUserIdsRequest: QueryRelatedUserIdsRequest? = null,
    val queryRelationshipGroupsRequest: QueryRelationshipGroupsRequest? = null,
    val queryRelationshipsRequest: QueryRelationshipsRequest? = null,
    val updateFriendRequestRequest: UpdateFriendRequestRequest? = null,
    val updateRelationshipGroupRequest: UpdateRelationshipGroupRequest? = null,
    val updateRelationshipRequest: UpdateRelationshipRequest? = null,
    val createGroupRequest: CreateGroupRequest? = null,
    val deleteGroupRequest: DeleteGroupRequest? = null,
    val queryGroupsRequest: QueryGroupsRequest? = null,
    val queryJoinedGroupIdsRequest: QueryJoinedGroupIdsRequest? = null,
    val queryJoinedGroupInfosRequest: QueryJoinedGroupInfosRequest? = null,
    val updateGroupRequest: UpdateGroupRequest? = null,
    val createGroupBlockedUserRequest: CreateGroupBlockedUserRequest? = null,
    val deleteGroupBlockedUserRequest: DeleteGroupBlockedUserRequest? = null,
    val queryGroupBlockedUserIdsRequest: QueryGroupBlockedUserIdsRequest? = null,
    val queryGroupBlockedUserInfosRequest: QueryGroupBlockedUserInfosRequest? = null,
    val checkGroupJoinQuestionsAnswersRequest: CheckGroupJoinQuestionsAnswersRequest? = null,
    val createGroupInvitationRequest: CreateGroupInvitationRequest? = null,
    val createGroupJoinRequestRequest: CreateGroupJoinRequestRequest? = null,
    val createGroupJoinQuestionsRequest: CreateGroupJoinQuestionsRequest? = null,
    val deleteGroupInvitationRequest: DeleteGroupInvitationRequest? = null,
    val deleteGroupJoinRequestRequest: DeleteGroupJoinRequestRequest? = null,
    val deleteGroupJoinQuestionsRequest: DeleteGroupJoinQuestionsRequest? = null,
    val queryGroupInvitationsRequest: QueryGroupInvitationsRequest? = null,
    val queryGroupJoinRequestsRequest: QueryGroupJoinRequestsRequest? = null,
    val queryGroupJoinQuestionsRequest: QueryGroupJoinQuestionsRequest? = null,
    val updateGroupInvitationRequest: UpdateGroupInvitationRequest? = null,
    val updateGroupJoinQuestionRequest: UpdateGroupJoinQuestionRequest? = null,
    val updateGroupJoinRequestRequest: UpdateGroupJoinRequestRequest? = null,
    val createMeetingRequest: CreateMeetingRequest? = null,
    val deleteMeetingRequest: DeleteMeetingRequest? = null,
    val queryMeetingsRequest: QueryMeetingsRequest? = null,
    val updateMeetingRequest: UpdateMeetingRequest? = null,
    val updateMeetingInvitationRequest: UpdateMeetingInvitationRequest? = null,
    val deleteResourceRequest: DeleteResourceRequest? = null,
    val queryResourceDownloadInfoRequest: QueryResourceDownloadInfoRequest? = null,
    val queryResourceUploadInfoRequest: QueryResourceUploadInfoRequest? = null,
    val queryMessageAttachmentInfosRequest: QueryMessageAttachmentInfosRequest? = null,
    val updateMessageAttachmentInfoRequest: UpdateMessageAttachmentInfoRequest? = null,
    val deleteConversationSettingsRequest: DeleteConversationSettingsRequest? = null,
    val queryConversationSettingsRequest: QueryConversationSettingsRequest? = null,
    val updateConversationSettingsRequest: UpdateConversationSettingsRequest? = null,
    val createMessageReactionsRequest: CreateMessageReactionsRequest? = null,
    val deleteMessageReactionsRequest: DeleteMessageReactionsRequest? = null,
    val syncMessagesRequest: SyncMessagesRequest? = null,
    val queryConversationListRequest: QueryConversationListRequest? = null,
    val queryHistoryRequest: QueryHistoryRequest? = null,
    val watchPresenceRequest: WatchPresenceRequest? = null,
)

internal object TurmsRequestCodec : StructCodec<TurmsRequest>() {
    override fun writeFields(out: Writer, value: TurmsRequest) {
        out.one(1, LongCodec, value.requestId)
        out.list(2, ValueCodec, value.customAttributes)
        out.one(3, CreateSessionRequestCodec, value.createSessionRequest)
        out.one(4, DeleteSessionRequestCodec, value.deleteSessionRequest)
        out.one(5, QueryConversationsRequestCodec, value.queryConversationsRequest)
        out.one(6, UpdateConversationRequestCodec, value.updateConversationRequest)
        out.one(7, UpdateTypingStatusRequestCodec, value.updateTypingStatusRequest)
        out.one(8, CreateMessageRequestCodec, value.createMessageRequest)
        out.one(9, QueryMessagesRequestCodec, value.queryMessagesRequest)
        out.one(10, UpdateMessageRequestCodec, value.updateMessageRequest)
        out.one(11, CreateGroupMembersRequestCodec, value.createGroupMembersRequest)
        out.one(12, DeleteGroupMembersRequestCodec, value.deleteGroupMembersRequest)
        out.one(13, QueryGroupMembersRequestCodec, value.queryGroupMembersRequest)
        out.one(14, UpdateGroupMemberRequestCodec, value.updateGroupMemberRequest)
        out.one(100, QueryUserProfilesRequestCodec, value.queryUserProfilesRequest)
        out.one(101, QueryNearbyUsersRequestCodec, value.queryNearbyUsersRequest)
        out.one(102, QueryUserOnlineStatusesRequestCodec, value.queryUserOnlineStatusesRequest)
        out.one(103, UpdateUserLocationRequestCodec, value.updateUserLocationRequest)
        out.one(104, UpdateUserOnlineStatusRequestCodec, value.updateUserOnlineStatusRequest)
        out.one(105, UpdateUserRequestCodec, value.updateUserRequest)
        out.one(106, UpdateUserSettingsRequestCodec, value.updateUserSettingsRequest)
        out.one(107, DeleteUserSettingsRequestCodec, value.deleteUserSettingsRequest)
        out.one(108, QueryUserSettingsRequestCodec, value.queryUserSettingsRequest)
        out.one(200, CreateFriendRequestRequestCodec, value.createFriendRequestRequest)
        out.one(201, CreateRelationshipGroupRequestCodec, value.createRelationshipGroupRequest)
        out.one(202, CreateRelationshipRequestCodec, value.createRelationshipRequest)
        out.one(203, DeleteFriendRequestRequestCodec, value.deleteFriendRequestRequest)
        out.one(204, DeleteRelationshipGroupRequestCodec, value.deleteRelationshipGroupRequest)
        out.one(205, DeleteRelationshipRequestCodec, value.deleteRelationshipRequest)
        out.one(206, QueryFriendRequestsRequestCodec, value.queryFriendRequestsRequest)
        out.one(207, QueryRelatedUserIdsRequestCodec, value.queryRelatedUserIdsRequest)
        out.one(208, QueryRelationshipGroupsRequestCodec, value.queryRelationshipGroupsRequest)
        out.one(209, QueryRelationshipsRequestCodec, value.queryRelationshipsRequest)
        out.one(210, UpdateFriendRequestRequestCodec, value.updateFriendRequestRequest)
        out.one(211, UpdateRelationshipGroupRequestCodec, value.updateRelationshipGroupRequest)
        out.one(212, UpdateRelationshipRequestCodec, value.updateRelationshipRequest)
        out.one(300, CreateGroupRequestCodec, value.createGroupRequest)
        out.one(301, DeleteGroupRequestCodec, value.deleteGroupRequest)
        out.one(302, QueryGroupsRequestCodec, value.queryGroupsRequest)
        out.one(303, QueryJoinedGroupIdsRequestCodec, value.queryJoinedGroupIdsRequest)
        out.one(304, QueryJoinedGroupInfosRequestCodec, value.queryJoinedGroupInfosRequest)
        out.one(305, UpdateGroupRequestCodec, value.updateGroupRequest)
        out.one(400, CreateGroupBlockedUserRequestCodec, value.createGroupBlockedUserRequest)
        out.one(401, DeleteGroupBlockedUserRequestCodec, value.deleteGroupBlockedUserRequest)
        out.one(402, QueryGroupBlockedUserIdsRequestCodec, value.queryGroupBlockedUserIdsRequest)
        out.one(403, QueryGroupBlockedUserInfosRequestCodec, value.queryGroupBlockedUserInfosRequest)
        out.one(500, CheckGroupJoinQuestionsAnswersRequestCodec, value.checkGroupJoinQuestionsAnswersRequest)
        out.one(501, CreateGroupInvitationRequestCodec, value.createGroupInvitationRequest)
        out.one(502, CreateGroupJoinRequestRequestCodec, value.createGroupJoinRequestRequest)
        out.one(503, CreateGroupJoinQuestionsRequestCodec, value.createGroupJoinQuestionsRequest)
        out.one(504, DeleteGroupInvitationRequestCodec, value.deleteGroupInvitationRequest)
        out.one(505, DeleteGroupJoinRequestRequestCodec, value.deleteGroupJoinRequestRequest)
        out.one(506, DeleteGroupJoinQuestionsRequestCodec, value.deleteGroupJoinQuestionsRequest)
        out.one(507, QueryGroupInvitationsRequestCodec, value.queryGroupInvitationsRequest)
        out.one(508, QueryGroupJoinRequestsRequestCodec, value.queryGroupJoinRequestsRequest)
        out.one(509, QueryGroupJoinQuestionsRequestCodec, value.queryGroupJoinQuestionsRequest)
        out.one(510, UpdateGroupInvitationRequestCodec, value.updateGroupInvitationRequest)
        out.one(511, UpdateGroupJoinQuestionRequestCodec, value.updateGroupJoinQuestionRequest)
        out.one(512, UpdateGroupJoinRequestRequestCodec, value.updateGroupJoinRequestRequest)
        out.one(900, CreateMeetingRequestCodec, value.createMeetingRequest)
        out.one(901, DeleteMeetingRequestCodec, value.deleteMeetingRequest)
        out.one(902, QueryMeetingsRequestCodec, value.queryMeetingsRequest)
        out.one(903, UpdateMeetingRequestCodec, value.updateMeetingRequest)
        out.one(904, UpdateMeetingInvitationRequestCodec, value.updateMeetingInvitationRequest)
        out.one(1000, DeleteResourceRequestCodec, value.deleteResourceRequest)
        out.one(1001, QueryResourceDownloadInfoRequestCodec, value.queryResourceDownloadInfoRequest)
        out.one(1002, QueryResourceUploadInfoRequestCodec, value.queryResourceUploadInfoRequest)
        out.one(1003, QueryMessageAttachmentInfosRequestCodec, value.queryMessageAttachmentInfosRequest)
        out.one(1004, UpdateMessageAttachmentInfoRequestCodec, value.updateMessageAttachmentInfoRequest)
        out.one(1100, DeleteConversationSettingsRequestCodec, value.deleteConversationSettingsRequest)
        out.one(1101, QueryConversationSettingsRequestCodec, value.queryConversationSettingsRequest)
        out.one(1102, UpdateConversationSettingsRequestCodec, value.updateConversationSettingsRequest)
        out.one(1200, CreateMessageReactionsRequestCodec, value.createMessageReactionsRequest)
        out.one(1201, DeleteMessageReactionsRequestCodec, value.deleteMessageReactionsRequest)
        out.one(2000, SyncMessagesRequestCodec, value.syncMessagesRequest)
        out.one(2001, QueryConversationListRequestCodec, value.queryConversationListRequest)
        out.one(2002, QueryHistoryRequestCodec, value.queryHistoryRequest)
        out.one(2003, WatchPresenceRequestCodec, value.watchPresenceRequest)
    }

    override fun readFields(fields: Fields) = TurmsRequest(
        fields.one(1, LongCodec),
        fields.list(2, ValueCodec),
        fields.one(3, CreateSessionRequestCodec),
        fields.one(4, DeleteSessionRequestCodec),
        fields.one(5, QueryConversationsRequestCodec),
        fields.one(6, UpdateConversationRequestCodec),
        fields.one(7, UpdateTypingStatusRequestCodec),
        fields.one(8, CreateMessageRequestCodec),
        fields.one(9, QueryMessagesRequestCodec),
        fields.one(10, UpdateMessageRequestCodec),
        fields.one(11, CreateGroupMembersRequestCodec),
        fields.one(12, DeleteGroupMembersRequestCodec),
        fields.one(13, QueryGroupMembersRequestCodec),
        fields.one(14, UpdateGroupMemberRequestCodec),
        fields.one(100, QueryUserProfilesRequestCodec),
        fields.one(101, QueryNearbyUsersRequestCodec),
        fields.one(102, QueryUserOnlineStatusesRequestCodec),
        fields.one(103, UpdateUserLocationRequestCodec),
        fields.one(104, UpdateUserOnlineStatusRequestCodec),
        fields.one(105, UpdateUserRequestCodec),
        fields.one(106, UpdateUserSettingsRequestCodec),
        fields.one(107, DeleteUserSettingsRequestCodec),
        fields.one(108, QueryUserSettingsRequestCodec),
        fields.one(200, CreateFriendRequestRequestCodec),
        fields.one(201, CreateRelationshipGroupRequestCodec),
        fields.one(202, CreateRelationshipRequestCodec),
        fields.one(203, DeleteFriendRequestRequestCodec),
        fields.one(204, DeleteRelationshipGroupRequestCodec),
        fields.one(205, DeleteRelationshipRequestCodec),
        fields.one(206, QueryFriendRequestsRequestCodec),
        fields.one(207, QueryRelatedUserIdsRequestCodec),
        fields.one(208, QueryRelationshipGroupsRequestCodec),
        fields.one(209, QueryRelationshipsRequestCodec),
        fields.one(210, UpdateFriendRequestRequestCodec),
        fields.one(211, UpdateRelationshipGroupRequestCodec),
        fields.one(212, UpdateRelationshipRequestCodec),
        fields.one(300, CreateGroupRequestCodec),
        fields.one(301, DeleteGroupRequestCodec),
        fields.one(302, QueryGroupsRequestCodec),
        fields.one(303, QueryJoinedGroupIdsRequestCodec),
        fields.one(304, QueryJoinedGroupInfosRequestCodec),
        fields.one(305, UpdateGroupRequestCodec),
        fields.one(400, CreateGroupBlockedUserRequestCodec),
        fields.one(401, DeleteGroupBlockedUserRequestCodec),
        fields.one(402, QueryGroupBlockedUserIdsRequestCodec),
        fields.one(403, QueryGroupBlockedUserInfosRequestCodec),
        fields.one(500, CheckGroupJoinQuestionsAnswersRequestCodec),
        fields.one(501, CreateGroupInvitationRequestCodec),
        fields.one(502, CreateGroupJoinRequestRequestCodec),
        fields.one(503, CreateGroupJoinQuestionsRequestCodec),
        fields.one(504, DeleteGroupInvitationRequestCodec),
        fields.one(505, DeleteGroupJoinRequestRequestCodec),
        fields.one(506, DeleteGroupJoinQuestionsRequestCodec),
        fields.one(507, QueryGroupInvitationsRequestCodec),
        fields.one(508, QueryGroupJoinRequestsRequestCodec),
        fields.one(509, QueryGroupJoinQuestionsRequestCodec),
        fields.one(510, UpdateGroupInvitationRequestCodec),
        fields.one(511, UpdateGroupJoinQuestionRequestCodec),
        fields.one(512, UpdateGroupJoinRequestRequestCodec),
        fields.one(900, CreateMeetingRequestCodec),
        fields.one(901, DeleteMeetingRequestCodec),
        fields.one(902, QueryMeetingsRequestCodec),
        fields.one(903, UpdateMeetingRequestCodec),
        fields.one(904, UpdateMeetingInvitationRequestCodec),
        fields.one(1000, DeleteResourceRequestCodec),
        fields.one(1001, QueryResourceDownloadInfoRequestCodec),
        fields.one(1002, QueryResourceUploadInfoRequestCodec),
        fields.one(1003, QueryMessageAttachmentInfosRequestCodec),
        fields.one(1004, UpdateMessageAttachmentInfoRequestCodec),
        fields.one(1100, DeleteConversationSettingsRequestCodec),
        fields.one(1101, QueryConversationSettingsRequestCodec),
        fields.one(1102, UpdateConversationSettingsRequestCodec),
        fields.one(1200, CreateMessageReactionsRequestCodec),
        fields.one(1201, DeleteMessageReactionsRequestCodec),
        fields.one(2000, SyncMessagesRequestCodec),
        fields.one(2001, QueryConversationListRequestCodec),
        fields.one(2002, QueryHistoryRequestCodec),
        fields.one(2003, WatchPresenceRequestCodec),
    )
}

/** Everything that the server sends: a response, another user's relayed request, or a close status. */
data class TurmsNotification(
    val timestamp: Long = 0,
    val customAttributes: List<Value> = emptyList(),
    val requestId: Long? = null,
    val code: Int? = null,
    val reason: String? = null,
    val data: ResponseData? = null,
    val requesterId: Long? = null,
    val closeStatus: Int? = null,
    val relayedRequest: TurmsRequest? = null,
)

internal object TurmsNotificationCodec : StructCodec<TurmsNotification>() {
    override fun writeFields(out: Writer, value: TurmsNotification) {
        out.one(1, LongCodec, value.timestamp)
        out.list(2, ValueCodec, value.customAttributes)
        out.one(4, LongCodec, value.requestId)
        out.one(5, IntCodec, value.code)
        out.one(6, StringCodec, value.reason)
        out.one(7, ResponseDataCodec, value.data)
        out.one(10, LongCodec, value.requesterId)
        out.one(11, IntCodec, value.closeStatus)
        out.one(12, TurmsRequestCodec, value.relayedRequest)
    }

    override fun readFields(fields: Fields) = TurmsNotification(
        fields.one(1, LongCodec) ?: 0,
        fields.list(2, ValueCodec),
        fields.one(4, LongCodec),
        fields.one(5, IntCodec),
        fields.one(6, StringCodec),
        fields.one(7, ResponseDataCodec),
        fields.one(10, LongCodec),
        fields.one(11, IntCodec),
        fields.one(12, TurmsRequestCodec),
    )
}

/** What a response returns. */
data class ResponseData(
    val long: Long? = null,
    val string: String? = null,
    val longsWithVersion: LongsWithVersion? = null,
    val stringsWithVersion: StringsWithVersion? = null,
    val conversations: Conversations? = null,
    val messages: Messages? = null,
    val messagesWithTotalList: MessagesWithTotalList? = null,
    val userSession: UserSession? = null,
    val userInfosWithVersion: UserInfosWithVersion? = null,
    val userOnlineStatuses: UserOnlineStatuses? = null,
    val userFriendRequestsWithVersion: UserFriendRequestsWithVersion? = null,
    val userRelationshipGroupsWithVersion: UserRelationshipGroupsWithVersion? = null,
    val userRelationshipsWithVersion: UserRelationshipsWithVersion? = null,
    val nearbyUsers: NearbyUsers? = null,
    val groupInvitationsWithVersion: GroupInvitationsWithVersion? = null,
    val groupJoinQuestionAnswerResult: GroupJoinQuestionsAnswerResult? = null,
    val groupJoinRequestsWithVersion: GroupJoinRequestsWithVersion? = null,
    val groupJoinQuestionsWithVersion: GroupJoinQuestionsWithVersion? = null,
    val groupMembersWithVersion: GroupMembersWithVersion? = null,
    val groupsWithVersion: GroupsWithVersion? = null,
    val meetings: Meetings? = null,
    val storageResourceInfos: StorageResourceInfos? = null,
    val conversationSettingsList: ConversationSettingsList? = null,
    val userSettings: UserSettings? = null,
    val messagePage: MessagePage? = null,
    val conversationList: ConversationList? = null,
)

internal object ResponseDataCodec : StructCodec<ResponseData>() {
    override fun writeFields(out: Writer, value: ResponseData) {
        out.one(1, LongCodec, value.long)
        out.one(2, StringCodec, value.string)
        out.one(3, LongsWithVersionCodec, value.longsWithVersion)
        out.one(4, StringsWithVersionCodec, value.stringsWithVersion)
        out.one(5, ConversationsCodec, value.conversations)
        out.one(6, MessagesCodec, value.messages)
        out.one(7, MessagesWithTotalListCodec, value.messagesWithTotalList)
        out.one(8, UserSessionCodec, value.userSession)
        out.one(9, UserInfosWithVersionCodec, value.userInfosWithVersion)
        out.one(10, UserOnlineStatusesCodec, value.userOnlineStatuses)
        out.one(11, UserFriendRequestsWithVersionCodec, value.userFriendRequestsWithVersion)
        out.one(12, UserRelationshipGroupsWithVersionCodec, value.userRelationshipGroupsWithVersion)
        out.one(13, UserRelationshipsWithVersionCodec, value.userRelationshipsWithVersion)
        out.one(14, NearbyUsersCodec, value.nearbyUsers)
        out.one(15, GroupInvitationsWithVersionCodec, value.groupInvitationsWithVersion)
        out.one(16, GroupJoinQuestionsAnswerResultCodec, value.groupJoinQuestionAnswerResult)
        out.one(17, GroupJoinRequestsWithVersionCodec, value.groupJoinRequestsWithVersion)
        out.one(18, GroupJoinQuestionsWithVersionCodec, value.groupJoinQuestionsWithVersion)
        out.one(19, GroupMembersWithVersionCodec, value.groupMembersWithVersion)
        out.one(20, GroupsWithVersionCodec, value.groupsWithVersion)
        out.one(40, MeetingsCodec, value.meetings)
        out.one(50, StorageResourceInfosCodec, value.storageResourceInfos)
        out.one(200, ConversationSettingsListCodec, value.conversationSettingsList)
        out.one(400, UserSettingsCodec, value.userSettings)
        out.one(2000, MessagePageCodec, value.messagePage)
        out.one(2001, ConversationListCodec, value.conversationList)
    }

    override fun readFields(fields: Fields) = ResponseData(
        fields.one(1, LongCodec),
        fields.one(2, StringCodec),
        fields.one(3, LongsWithVersionCodec),
        fields.one(4, StringsWithVersionCodec),
        fields.one(5, ConversationsCodec),
        fields.one(6, MessagesCodec),
        fields.one(7, MessagesWithTotalListCodec),
        fields.one(8, UserSessionCodec),
        fields.one(9, UserInfosWithVersionCodec),
        fields.one(10, UserOnlineStatusesCodec),
        fields.one(11, UserFriendRequestsWithVersionCodec),
        fields.one(12, UserRelationshipGroupsWithVersionCodec),
        fields.one(13, UserRelationshipsWithVersionCodec),
        fields.one(14, NearbyUsersCodec),
        fields.one(15, GroupInvitationsWithVersionCodec),
        fields.one(16, GroupJoinQuestionsAnswerResultCodec),
        fields.one(17, GroupJoinRequestsWithVersionCodec),
        fields.one(18, GroupJoinQuestionsWithVersionCodec),
        fields.one(19, GroupMembersWithVersionCodec),
        fields.one(20, GroupsWithVersionCodec),
        fields.one(40, MeetingsCodec),
        fields.one(50, StorageResourceInfosCodec),
        fields.one(200, ConversationSettingsListCodec),
        fields.one(400, UserSettingsCodec),
        fields.one(2000, MessagePageCodec),
        fields.one(2001, ConversationListCodec),
    )
}

/** Logs in. `version` is 1. */
suspend fun TurmsClient.createSession(
    version: Int = 0,
    userId: Long = 0,
    password: String? = null,
    userStatus: UserStatus? = null,
    deviceType: DeviceType = DeviceType(0),
    deviceDetails: Map<String, String> = emptyMap(),
    location: UserLocation? = null,
    customAttributes: List<Value> = emptyList(),
    resumeToken: ByteArray? = null,
    wantsResumeToken: Boolean = false,
    asksForSync: Boolean = false,
): Response<Unit> =
    request(3, CreateSessionRequestCodec, CreateSessionRequest(version, userId, password, userStatus, deviceType, deviceDetails, location, customAttributes, resumeToken, wantsResumeToken, asksForSync)) {  }

/** Logs out. A close status comes in place of a response. */
suspend fun TurmsClient.deleteSession(
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(4, DeleteSessionRequestCodec, DeleteSessionRequest(customAttributes)) {  }

/** Reads how far others have read. */
suspend fun TurmsClient.queryConversations(
    userIds: List<Long> = emptyList(),
    groupIds: List<Long> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<Conversations> =
    request(5, QueryConversationsRequestCodec, QueryConversationsRequest(userIds, groupIds, customAttributes)) { it.conversations }

/** Marks a conversation as read. */
suspend fun TurmsClient.updateConversation(
    userId: Long? = null,
    groupId: Long? = null,
    readDate: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(6, UpdateConversationRequestCodec, UpdateConversationRequest(userId, groupId, readDate, customAttributes)) {  }

/** Tells the other side that I am typing. */
suspend fun TurmsClient.updateTypingStatus(
    isGroupMessage: Boolean = false,
    toId: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(7, UpdateTypingStatusRequestCodec, UpdateTypingStatusRequest(isGroupMessage, toId, customAttributes)) {  }

/** Sends a message or, with `message_id`, forwards one. Recipients get it with id and date filled in. */
suspend fun TurmsClient.createMessage(
    messageId: Long? = null,
    isSystemMessage: Boolean? = null,
    groupId: Long? = null,
    recipientId: Long? = null,
    deliveryDate: Long? = null,
    text: String? = null,
    records: List<ByteArray> = emptyList(),
    burnAfter: Int? = null,
    preMessageId: Long? = null,
    customAttributes: List<Value> = emptyList(),
    clientKey: ByteArray? = null,
): Response<Long> =
    request(8, CreateMessageRequestCodec, CreateMessageRequest(messageId, isSystemMessage, groupId, recipientId, deliveryDate, text, records, burnAfter, preMessageId, customAttributes, clientKey)) { it.long }

/** Finds messages sent to me or to my groups, in the order of their delivery dates. */
suspend fun TurmsClient.queryMessages(
    ids: List<Long> = emptyList(),
    areGroupMessages: Boolean? = null,
    areSystemMessages: Boolean? = null,
    fromIds: List<Long> = emptyList(),
    deliveryDateStart: Long? = null,
    deliveryDateEnd: Long? = null,
    maxCount: Int? = null,
    withTotal: Boolean = false,
    descending: Boolean? = null,
    customAttributes: List<Value> = emptyList(),
): Response<ResponseData> =
    request(9, QueryMessagesRequestCodec, QueryMessagesRequest(ids, areGroupMessages, areSystemMessages, fromIds, deliveryDateStart, deliveryDateEnd, maxCount, withTotal, descending, customAttributes)) { it }

/** Edits a message or, with `recall_date`, recalls it. */
suspend fun TurmsClient.updateMessage(
    messageId: Long = 0,
    text: String? = null,
    records: List<ByteArray> = emptyList(),
    recallDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(10, UpdateMessageRequestCodec, UpdateMessageRequest(messageId, text, records, recallDate, customAttributes)) {  }

/** Joins a group, or adds others to it. */
suspend fun TurmsClient.createGroupMembers(
    groupId: Long = 0,
    userIds: List<Long> = emptyList(),
    name: String? = null,
    role: GroupMemberRole? = null,
    muteEndDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(11, CreateGroupMembersRequestCodec, CreateGroupMembersRequest(groupId, userIds, name, role, muteEndDate, customAttributes)) {  }

/** Leaves a group, or removes others from it. */
suspend fun TurmsClient.deleteGroupMembers(
    groupId: Long = 0,
    memberIds: List<Long> = emptyList(),
    successorId: Long? = null,
    quitAfterTransfer: Boolean? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(12, DeleteGroupMembersRequestCodec, DeleteGroupMembersRequest(groupId, memberIds, successorId, quitAfterTransfer, customAttributes)) {  }

/** Lists a group's members. */
suspend fun TurmsClient.queryGroupMembers(
    groupId: Long = 0,
    lastUpdatedDate: Long? = null,
    memberIds: List<Long> = emptyList(),
    withStatus: Boolean? = null,
    customAttributes: List<Value> = emptyList(),
): Response<GroupMembersWithVersion> =
    request(13, QueryGroupMembersRequestCodec, QueryGroupMembersRequest(groupId, lastUpdatedDate, memberIds, withStatus, customAttributes)) { it.groupMembersWithVersion }

/** Renames, mutes or promotes a member. */
suspend fun TurmsClient.updateGroupMember(
    groupId: Long = 0,
    memberId: Long = 0,
    name: String? = null,
    role: GroupMemberRole? = null,
    muteEndDate: Long? = null,
    note: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(14, UpdateGroupMemberRequestCodec, UpdateGroupMemberRequest(groupId, memberId, name, role, muteEndDate, note, customAttributes)) {  }

/** Reads profiles by id, or searches them by name. */
suspend fun TurmsClient.queryUserProfiles(
    userIds: List<Long> = emptyList(),
    lastUpdatedDate: Long? = null,
    name: String? = null,
    skip: Int? = null,
    limit: Int? = null,
    fieldsToHighlight: List<Int> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<UserInfosWithVersion> =
    request(100, QueryUserProfilesRequestCodec, QueryUserProfilesRequest(userIds, lastUpdatedDate, name, skip, limit, fieldsToHighlight, customAttributes)) { it.userInfosWithVersion }

/** Stores my position and finds the users around it. */
suspend fun TurmsClient.queryNearbyUsers(
    latitude: Float = 0f,
    longitude: Float = 0f,
    maxCount: Int? = null,
    maxDistance: Int? = null,
    withCoordinates: Boolean? = null,
    withDistance: Boolean? = null,
    withUserInfo: Boolean? = null,
    customAttributes: List<Value> = emptyList(),
): Response<NearbyUsers> =
    request(101, QueryNearbyUsersRequestCodec, QueryNearbyUsersRequest(latitude, longitude, maxCount, maxDistance, withCoordinates, withDistance, withUserInfo, customAttributes)) { it.nearbyUsers }

/** Reads who is online, and on what. */
suspend fun TurmsClient.queryUserOnlineStatuses(
    userIds: List<Long> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<UserOnlineStatuses> =
    request(102, QueryUserOnlineStatusesRequestCodec, QueryUserOnlineStatusesRequest(userIds, customAttributes)) { it.userOnlineStatuses }

/** Stores my position. */
suspend fun TurmsClient.updateUserLocation(
    latitude: Float = 0f,
    longitude: Float = 0f,
    details: Map<String, String> = emptyMap(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(103, UpdateUserLocationRequestCodec, UpdateUserLocationRequest(latitude, longitude, details, customAttributes)) {  }

/** Sets my status. OFFLINE closes sessions instead. */
suspend fun TurmsClient.updateUserOnlineStatus(
    deviceTypes: List<DeviceType> = emptyList(),
    userStatus: UserStatus = UserStatus(0),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(104, UpdateUserOnlineStatusRequestCodec, UpdateUserOnlineStatusRequest(deviceTypes, userStatus, customAttributes)) {  }

/** Changes the given parts of my profile, or my password. */
suspend fun TurmsClient.updateUser(
    password: String? = null,
    name: String? = null,
    intro: String? = null,
    profilePicture: String? = null,
    profileAccessStrategy: ProfileAccessStrategy? = null,
    userDefinedAttributes: Map<String, Value> = emptyMap(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(105, UpdateUserRequestCodec, UpdateUserRequest(password, name, intro, profilePicture, profileAccessStrategy, userDefinedAttributes, customAttributes)) {  }

/** Merges values into my settings. */
suspend fun TurmsClient.updateUserSettings(
    settings: Map<String, Value> = emptyMap(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(106, UpdateUserSettingsRequestCodec, UpdateUserSettingsRequest(settings, customAttributes)) {  }

/** Removes the named settings, or all that can be removed. */
suspend fun TurmsClient.deleteUserSettings(
    names: List<String> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(107, DeleteUserSettingsRequestCodec, DeleteUserSettingsRequest(names, customAttributes)) {  }

/** Reads my settings. */
suspend fun TurmsClient.queryUserSettings(
    names: List<String> = emptyList(),
    lastUpdatedDateStart: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<UserSettings> =
    request(108, QueryUserSettingsRequestCodec, QueryUserSettingsRequest(names, lastUpdatedDateStart, customAttributes)) { it.userSettings }

/** Asks a user to become a friend. */
suspend fun TurmsClient.createFriendRequest(
    recipientId: Long = 0,
    content: String = "",
    customAttributes: List<Value> = emptyList(),
): Response<Long> =
    request(200, CreateFriendRequestRequestCodec, CreateFriendRequestRequest(recipientId, content, customAttributes)) { it.long }

/** Makes a folder of contacts. */
suspend fun TurmsClient.createRelationshipGroup(
    name: String = "",
    customAttributes: List<Value> = emptyList(),
): Response<Long> =
    request(201, CreateRelationshipGroupRequestCodec, CreateRelationshipGroupRequest(name, customAttributes)) { it.long }

/** Adds a contact or a block. */
suspend fun TurmsClient.createRelationship(
    userId: Long = 0,
    blocked: Boolean = false,
    groupIndex: Int? = null,
    name: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(202, CreateRelationshipRequestCodec, CreateRelationshipRequest(userId, blocked, groupIndex, name, customAttributes)) {  }

/** Takes back a pending friend request. */
suspend fun TurmsClient.deleteFriendRequest(
    requestId: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(203, DeleteFriendRequestRequestCodec, DeleteFriendRequestRequest(requestId, customAttributes)) {  }

/** Removes a folder and moves its contacts to another. */
suspend fun TurmsClient.deleteRelationshipGroup(
    groupIndex: Int = 0,
    targetGroupIndex: Int? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(204, DeleteRelationshipGroupRequestCodec, DeleteRelationshipGroupRequest(groupIndex, targetGroupIndex, customAttributes)) {  }

/** Removes a relationship, or only its place in one folder. */
suspend fun TurmsClient.deleteRelationship(
    userId: Long = 0,
    groupIndex: Int? = null,
    targetGroupIndex: Int? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(205, DeleteRelationshipRequestCodec, DeleteRelationshipRequest(userId, groupIndex, targetGroupIndex, customAttributes)) {  }

/** Lists the friend requests that I sent or received. */
suspend fun TurmsClient.queryFriendRequests(
    areSentByMe: Boolean = false,
    lastUpdatedDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<UserFriendRequestsWithVersion> =
    request(206, QueryFriendRequestsRequestCodec, QueryFriendRequestsRequest(areSentByMe, lastUpdatedDate, customAttributes)) { it.userFriendRequestsWithVersion }

/** Lists the ids of my contacts and blocks. */
suspend fun TurmsClient.queryRelatedUserIds(
    blocked: Boolean? = null,
    groupIndexes: List<Int> = emptyList(),
    lastUpdatedDate: Long? = null,
    userIdsForCommonRelationships: List<Long> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<LongsWithVersion> =
    request(207, QueryRelatedUserIdsRequestCodec, QueryRelatedUserIdsRequest(blocked, groupIndexes, lastUpdatedDate, userIdsForCommonRelationships, customAttributes)) { it.longsWithVersion }

/** Lists my folders of contacts. */
suspend fun TurmsClient.queryRelationshipGroups(
    lastUpdatedDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<UserRelationshipGroupsWithVersion> =
    request(208, QueryRelationshipGroupsRequestCodec, QueryRelationshipGroupsRequest(lastUpdatedDate, customAttributes)) { it.userRelationshipGroupsWithVersion }

/** Lists my contacts and blocks. */
suspend fun TurmsClient.queryRelationships(
    userIds: List<Long> = emptyList(),
    blocked: Boolean? = null,
    groupIndexes: List<Int> = emptyList(),
    lastUpdatedDate: Long? = null,
    userIdsForCommonRelationships: List<Long> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<UserRelationshipsWithVersion> =
    request(209, QueryRelationshipsRequestCodec, QueryRelationshipsRequest(userIds, blocked, groupIndexes, lastUpdatedDate, userIdsForCommonRelationships, customAttributes)) { it.userRelationshipsWithVersion }

/** Replies to a friend request. */
suspend fun TurmsClient.updateFriendRequest(
    requestId: Long = 0,
    responseAction: ResponseAction = ResponseAction(0),
    reason: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(210, UpdateFriendRequestRequestCodec, UpdateFriendRequestRequest(requestId, responseAction, reason, customAttributes)) {  }

/** Renames a folder of contacts. */
suspend fun TurmsClient.updateRelationshipGroup(
    groupIndex: Int = 0,
    newName: String = "",
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(211, UpdateRelationshipGroupRequestCodec, UpdateRelationshipGroupRequest(groupIndex, newName, customAttributes)) {  }

/** Renames, blocks, unblocks or moves a contact. */
suspend fun TurmsClient.updateRelationship(
    userId: Long = 0,
    blocked: Boolean? = null,
    newGroupIndex: Int? = null,
    deleteGroupIndex: Int? = null,
    name: String? = null,
    note: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(212, UpdateRelationshipRequestCodec, UpdateRelationshipRequest(userId, blocked, newGroupIndex, deleteGroupIndex, name, note, customAttributes)) {  }

/** Makes a group that I own. */
suspend fun TurmsClient.createGroup(
    name: String = "",
    intro: String? = null,
    announcement: String? = null,
    minScore: Int? = null,
    typeId: Long? = null,
    muteEndDate: Long? = null,
    userDefinedAttributes: Map<String, Value> = emptyMap(),
    customAttributes: List<Value> = emptyList(),
): Response<Long> =
    request(300, CreateGroupRequestCodec, CreateGroupRequest(name, intro, announcement, minScore, typeId, muteEndDate, userDefinedAttributes, customAttributes)) { it.long }

/** Deletes a group that I own. */
suspend fun TurmsClient.deleteGroup(
    groupId: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(301, DeleteGroupRequestCodec, DeleteGroupRequest(groupId, customAttributes)) {  }

/** Reads groups by id, or searches them by name. */
suspend fun TurmsClient.queryGroups(
    groupIds: List<Long> = emptyList(),
    lastUpdatedDate: Long? = null,
    name: String? = null,
    skip: Int? = null,
    limit: Int? = null,
    fieldsToHighlight: List<Int> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<GroupsWithVersion> =
    request(302, QueryGroupsRequestCodec, QueryGroupsRequest(groupIds, lastUpdatedDate, name, skip, limit, fieldsToHighlight, customAttributes)) { it.groupsWithVersion }

/** Lists the ids of my groups. */
suspend fun TurmsClient.queryJoinedGroupIds(
    lastUpdatedDate: Long? = null,
    userIdsForCommonGroups: List<Long> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<LongsWithVersion> =
    request(303, QueryJoinedGroupIdsRequestCodec, QueryJoinedGroupIdsRequest(lastUpdatedDate, userIdsForCommonGroups, customAttributes)) { it.longsWithVersion }

/** Lists my groups. */
suspend fun TurmsClient.queryJoinedGroupInfos(
    lastUpdatedDate: Long? = null,
    userIdsForCommonGroups: List<Long> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<GroupsWithVersion> =
    request(304, QueryJoinedGroupInfosRequestCodec, QueryJoinedGroupInfosRequest(lastUpdatedDate, userIdsForCommonGroups, customAttributes)) { it.groupsWithVersion }

/** Changes a group or, with `successor_id`, hands it over. */
suspend fun TurmsClient.updateGroup(
    groupId: Long = 0,
    quitAfterTransfer: Boolean? = null,
    name: String? = null,
    intro: String? = null,
    announcement: String? = null,
    minScore: Int? = null,
    typeId: Long? = null,
    muteEndDate: Long? = null,
    successorId: Long? = null,
    userDefinedAttributes: Map<String, Value> = emptyMap(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(305, UpdateGroupRequestCodec, UpdateGroupRequest(groupId, quitAfterTransfer, name, intro, announcement, minScore, typeId, muteEndDate, successorId, userDefinedAttributes, customAttributes)) {  }

/** Bars a user from a group. */
suspend fun TurmsClient.createGroupBlockedUser(
    groupId: Long = 0,
    userId: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(400, CreateGroupBlockedUserRequestCodec, CreateGroupBlockedUserRequest(groupId, userId, customAttributes)) {  }

/** Lifts a bar. */
suspend fun TurmsClient.deleteGroupBlockedUser(
    groupId: Long = 0,
    userId: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(401, DeleteGroupBlockedUserRequestCodec, DeleteGroupBlockedUserRequest(groupId, userId, customAttributes)) {  }

/** Lists the ids of barred users. */
suspend fun TurmsClient.queryGroupBlockedUserIds(
    groupId: Long = 0,
    lastUpdatedDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<LongsWithVersion> =
    request(402, QueryGroupBlockedUserIdsRequestCodec, QueryGroupBlockedUserIdsRequest(groupId, lastUpdatedDate, customAttributes)) { it.longsWithVersion }

/** Lists the profiles of barred users. */
suspend fun TurmsClient.queryGroupBlockedUserInfos(
    groupId: Long = 0,
    lastUpdatedDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<UserInfosWithVersion> =
    request(403, QueryGroupBlockedUserInfosRequestCodec, QueryGroupBlockedUserInfosRequest(groupId, lastUpdatedDate, customAttributes)) { it.userInfosWithVersion }

/** Answers questions, and joins if the score is high enough. */
suspend fun TurmsClient.checkGroupJoinQuestionsAnswers(
    questionIdToAnswer: Map<Long, String> = emptyMap(),
    customAttributes: List<Value> = emptyList(),
): Response<GroupJoinQuestionsAnswerResult> =
    request(500, CheckGroupJoinQuestionsAnswersRequestCodec, CheckGroupJoinQuestionsAnswersRequest(questionIdToAnswer, customAttributes)) { it.groupJoinQuestionAnswerResult }

/** Invites a user. */
suspend fun TurmsClient.createGroupInvitation(
    groupId: Long = 0,
    inviteeId: Long = 0,
    content: String = "",
    customAttributes: List<Value> = emptyList(),
): Response<Long> =
    request(501, CreateGroupInvitationRequestCodec, CreateGroupInvitationRequest(groupId, inviteeId, content, customAttributes)) { it.long }

/** Asks to join. */
suspend fun TurmsClient.createGroupJoinRequest(
    groupId: Long = 0,
    content: String = "",
    customAttributes: List<Value> = emptyList(),
): Response<Long> =
    request(502, CreateGroupJoinRequestRequestCodec, CreateGroupJoinRequestRequest(groupId, content, customAttributes)) { it.long }

/** Adds questions. */
suspend fun TurmsClient.createGroupJoinQuestions(
    groupId: Long = 0,
    questions: List<GroupJoinQuestion> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<LongsWithVersion> =
    request(503, CreateGroupJoinQuestionsRequestCodec, CreateGroupJoinQuestionsRequest(groupId, questions, customAttributes)) { it.longsWithVersion }

/** Takes back a pending invitation. */
suspend fun TurmsClient.deleteGroupInvitation(
    invitationId: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(504, DeleteGroupInvitationRequestCodec, DeleteGroupInvitationRequest(invitationId, customAttributes)) {  }

/** Takes back a pending join request. */
suspend fun TurmsClient.deleteGroupJoinRequest(
    requestId: Long = 0,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(505, DeleteGroupJoinRequestRequestCodec, DeleteGroupJoinRequestRequest(requestId, customAttributes)) {  }

/** Removes questions. */
suspend fun TurmsClient.deleteGroupJoinQuestions(
    groupId: Long = 0,
    questionIds: List<Long> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(506, DeleteGroupJoinQuestionsRequestCodec, DeleteGroupJoinQuestionsRequest(groupId, questionIds, customAttributes)) {  }

/** Lists a group's invitations, or mine. */
suspend fun TurmsClient.queryGroupInvitations(
    groupId: Long? = null,
    areSentByMe: Boolean? = null,
    lastUpdatedDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<GroupInvitationsWithVersion> =
    request(507, QueryGroupInvitationsRequestCodec, QueryGroupInvitationsRequest(groupId, areSentByMe, lastUpdatedDate, customAttributes)) { it.groupInvitationsWithVersion }

/** Lists a group's join requests, or mine. */
suspend fun TurmsClient.queryGroupJoinRequests(
    groupId: Long? = null,
    lastUpdatedDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<GroupJoinRequestsWithVersion> =
    request(508, QueryGroupJoinRequestsRequestCodec, QueryGroupJoinRequestsRequest(groupId, lastUpdatedDate, customAttributes)) { it.groupJoinRequestsWithVersion }

/** Lists a group's questions. */
suspend fun TurmsClient.queryGroupJoinQuestions(
    groupId: Long = 0,
    withAnswers: Boolean = false,
    lastUpdatedDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<GroupJoinQuestionsWithVersion> =
    request(509, QueryGroupJoinQuestionsRequestCodec, QueryGroupJoinQuestionsRequest(groupId, withAnswers, lastUpdatedDate, customAttributes)) { it.groupJoinQuestionsWithVersion }

/** Replies to an invitation. */
suspend fun TurmsClient.updateGroupInvitation(
    invitationId: Long = 0,
    responseAction: ResponseAction = ResponseAction(0),
    reason: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(510, UpdateGroupInvitationRequestCodec, UpdateGroupInvitationRequest(invitationId, responseAction, reason, customAttributes)) {  }

/** Changes a question. */
suspend fun TurmsClient.updateGroupJoinQuestion(
    questionId: Long = 0,
    question: String? = null,
    answers: List<String> = emptyList(),
    score: Int? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(511, UpdateGroupJoinQuestionRequestCodec, UpdateGroupJoinQuestionRequest(questionId, question, answers, score, customAttributes)) {  }

/** Replies to a join request. */
suspend fun TurmsClient.updateGroupJoinRequest(
    requestId: Long = 0,
    responseAction: ResponseAction = ResponseAction(0),
    reason: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(512, UpdateGroupJoinRequestRequestCodec, UpdateGroupJoinRequestRequest(requestId, responseAction, reason, customAttributes)) {  }

/** Starts or schedules a meeting. */
suspend fun TurmsClient.createMeeting(
    userId: Long? = null,
    groupId: Long? = null,
    name: String? = null,
    intro: String? = null,
    password: String? = null,
    startDate: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<ResponseData> =
    request(900, CreateMeetingRequestCodec, CreateMeetingRequest(userId, groupId, name, intro, password, startDate, customAttributes)) { it }

/** Cancels a meeting. */
suspend fun TurmsClient.deleteMeeting(
    id: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(901, DeleteMeetingRequestCodec, DeleteMeetingRequest(id, customAttributes)) {  }

/** Finds meetings. */
suspend fun TurmsClient.queryMeetings(
    ids: List<Long> = emptyList(),
    creatorIds: List<Long> = emptyList(),
    userIds: List<Long> = emptyList(),
    groupIds: List<Long> = emptyList(),
    creationDateStart: Long? = null,
    creationDateEnd: Long? = null,
    skip: Int? = null,
    limit: Int? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Meetings> =
    request(902, QueryMeetingsRequestCodec, QueryMeetingsRequest(ids, creatorIds, userIds, groupIds, creationDateStart, creationDateEnd, skip, limit, customAttributes)) { it.meetings }

/** Changes a meeting. */
suspend fun TurmsClient.updateMeeting(
    id: Long? = null,
    name: String? = null,
    intro: String? = null,
    password: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(903, UpdateMeetingRequestCodec, UpdateMeetingRequest(id, name, intro, password, customAttributes)) {  }

/** Replies to an invitation to a meeting. */
suspend fun TurmsClient.updateMeetingInvitation(
    meetingId: Long = 0,
    password: String? = null,
    responseAction: ResponseAction = ResponseAction(0),
    customAttributes: List<Value> = emptyList(),
): Response<ResponseData> =
    request(904, UpdateMeetingInvitationRequestCodec, UpdateMeetingInvitationRequest(meetingId, password, responseAction, customAttributes)) { it }

/** Deletes a file. */
suspend fun TurmsClient.deleteResource(
    type: StorageResourceType = StorageResourceType(0),
    idNum: Long? = null,
    idStr: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(1000, DeleteResourceRequestCodec, DeleteResourceRequest(type, idNum, idStr, customAttributes)) {  }

/** Asks where to download a file. */
suspend fun TurmsClient.queryResourceDownloadInfo(
    type: StorageResourceType = StorageResourceType(0),
    idNum: Long? = null,
    idStr: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<StringsWithVersion> =
    request(1001, QueryResourceDownloadInfoRequestCodec, QueryResourceDownloadInfoRequest(type, idNum, idStr, customAttributes)) { it.stringsWithVersion }

/** Asks where to upload a file. */
suspend fun TurmsClient.queryResourceUploadInfo(
    type: StorageResourceType = StorageResourceType(0),
    idNum: Long? = null,
    idStr: String? = null,
    name: String? = null,
    mediaType: String? = null,
    customAttributes: List<Value> = emptyList(),
): Response<StringsWithVersion> =
    request(1002, QueryResourceUploadInfoRequestCodec, QueryResourceUploadInfoRequest(type, idNum, idStr, name, mediaType, customAttributes)) { it.stringsWithVersion }

/** Lists the attachments shared with me or by me. */
suspend fun TurmsClient.queryMessageAttachmentInfos(
    userIds: List<Long> = emptyList(),
    groupIds: List<Long> = emptyList(),
    creationDateStart: Long? = null,
    creationDateEnd: Long? = null,
    inPrivateConversation: Boolean? = null,
    areSharedByMe: Boolean? = null,
    customAttributes: List<Value> = emptyList(),
): Response<StorageResourceInfos> =
    request(1003, QueryMessageAttachmentInfosRequestCodec, QueryMessageAttachmentInfosRequest(userIds, groupIds, creationDateStart, creationDateEnd, inPrivateConversation, areSharedByMe, customAttributes)) { it.storageResourceInfos }

/** Shares an attachment, or stops sharing it. */
suspend fun TurmsClient.updateMessageAttachmentInfo(
    attachmentIdNum: Long? = null,
    attachmentIdStr: String? = null,
    userIdToShareWith: Long? = null,
    userIdToUnshareWith: Long? = null,
    groupIdToShareWith: Long? = null,
    groupIdToUnshareWith: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(1004, UpdateMessageAttachmentInfoRequestCodec, UpdateMessageAttachmentInfoRequest(attachmentIdNum, attachmentIdStr, userIdToShareWith, userIdToUnshareWith, groupIdToShareWith, groupIdToUnshareWith, customAttributes)) {  }

/** Removes settings from my conversations. */
suspend fun TurmsClient.deleteConversationSettings(
    userIds: List<Long> = emptyList(),
    groupIds: List<Long> = emptyList(),
    names: List<String> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(1100, DeleteConversationSettingsRequestCodec, DeleteConversationSettingsRequest(userIds, groupIds, names, customAttributes)) {  }

/** Reads the settings of my conversations. */
suspend fun TurmsClient.queryConversationSettings(
    userIds: List<Long> = emptyList(),
    groupIds: List<Long> = emptyList(),
    names: List<String> = emptyList(),
    lastUpdatedDateStart: Long? = null,
    customAttributes: List<Value> = emptyList(),
): Response<ConversationSettingsList> =
    request(1101, QueryConversationSettingsRequestCodec, QueryConversationSettingsRequest(userIds, groupIds, names, lastUpdatedDateStart, customAttributes)) { it.conversationSettingsList }

/** Merges values into one conversation's settings. */
suspend fun TurmsClient.updateConversationSettings(
    userId: Long? = null,
    groupId: Long? = null,
    settings: Map<String, Value> = emptyMap(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(1102, UpdateConversationSettingsRequestCodec, UpdateConversationSettingsRequest(userId, groupId, settings, customAttributes)) {  }

/** Adds my reactions. The app decides what a type means. */
suspend fun TurmsClient.createMessageReactions(
    messageId: Long = 0,
    reactionTypes: List<Int> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(1200, CreateMessageReactionsRequestCodec, CreateMessageReactionsRequest(messageId, reactionTypes, customAttributes)) {  }

/** Removes my reactions. */
suspend fun TurmsClient.deleteMessageReactions(
    messageId: Long = 0,
    reactionTypes: List<Int> = emptyList(),
    customAttributes: List<Value> = emptyList(),
): Response<Unit> =
    request(1201, DeleteMessageReactionsRequestCodec, DeleteMessageReactionsRequest(messageId, reactionTypes, customAttributes)) {  }

/** Fetches what changed for me after a cursor. */
suspend fun TurmsClient.syncMessages(
    cursor: ByteArray? = null,
    maxCount: Int? = null,
): Response<MessagePage> =
    request(2000, SyncMessagesRequestCodec, SyncMessagesRequest(cursor, maxCount)) { it.messagePage }

/** Lists my conversations with their unread counts. */
suspend fun TurmsClient.queryConversationList(
    cursor: ByteArray? = null,
    maxCount: Int? = null,
): Response<ConversationList> =
    request(2001, QueryConversationListRequestCodec, QueryConversationListRequest(cursor, maxCount)) { it.conversationList }

/** Pages through one conversation, both directions, newest first. */
suspend fun TurmsClient.queryHistory(
    userId: Long? = null,
    groupId: Long? = null,
    cursor: ByteArray? = null,
    maxCount: Int? = null,
): Response<MessagePage> =
    request(2002, QueryHistoryRequestCodec, QueryHistoryRequest(userId, groupId, cursor, maxCount)) { it.messagePage }

/** Replaces the users whose status this session follows. */
suspend fun TurmsClient.watchPresence(
    userIds: List<Long> = emptyList(),
): Response<UserOnlineStatuses> =
    request(2003, WatchPresenceRequestCodec, WatchPresenceRequest(userIds)) { it.userOnlineStatuses }
