//! Joining a group by answering its questions.

use bytestring::ByteString;
use turms_proto::*;

use crate::config::Settings;
use crate::model::*;
use crate::service::check::{MAX_LIST, assign, ensure, legal, max_count, max_length, set_of};
use crate::service::entity::some;
use crate::service::{Entity, Result, Tx};
use crate::store::Source;

impl Entity for Question {
    fn check(&self, settings: &Settings) -> Result {
        let rules = &settings.group;
        legal(self.score >= 0, "the score is negative")?;
        max_length("question", Some(&self.text), rules.question_content_limit)?;
        max_count(
            self.answers.len(),
            if rules.max_answer_count == 0 { MAX_LIST } else { rules.max_answer_count as usize },
        )?;
        self.answers.iter().try_for_each(|answer| max_length("answer", Some(answer), rules.answer_content_limit))
    }

    async fn follow(tx: &mut Tx<'_>, old: Option<&Self>, new: Option<&Self>) -> Result {
        for group in [old, new].map(|question| question.map(|it| it.group_id)).into_iter().flatten() {
            tx.bump(List::OfGroup(group, GroupList::Questions)).await?;
        }
        Ok(())
    }
}

/// In the order given.
fn distinct(answers: &[ByteString]) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    answers.iter().filter(|answer| seen.insert(*answer)).map(ToString::to_string).collect()
}

impl Tx<'_> {
    /// Request 503.
    pub(in crate::service) async fn create_questions(
        &mut self,
        me: UserId,
        request: &CreateGroupJoinQuestionsRequest,
    ) -> Result<DataKind> {
        let (group_id, mut longs) = (request.group_id, Vec::new());
        max_count(request.questions.len(), MAX_LIST)?;
        let is_whole = |it: &GroupJoinQuestion| !it.answers.is_empty() && it.score.unwrap_or(0) >= 0;
        legal(request.questions.iter().all(is_whole), "a question needs an answer, and no negative score")?;
        if !request.questions.is_empty() {
            self.ensure_staff(group_id, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_CREATE_GROUP_QUESTION).await?;
            let join = self.live_group(group_id, Code::CREATE_GROUP_QUESTION_FOR_INACTIVE_GROUP).await?.1.join;
            ensure(join != JoinStrategy::JoinRequest, Code::CREATE_GROUP_QUESTION_FOR_GROUP_USING_JOIN_REQUEST)?;
            ensure(join != JoinStrategy::Invitation, Code::CREATE_GROUP_QUESTION_FOR_GROUP_USING_INVITATION)?;
            ensure(
                join != JoinStrategy::MembershipRequest,
                Code::CREATE_GROUP_QUESTION_FOR_GROUP_USING_MEMBERSHIP_REQUEST,
            )?;
        }
        for given in &request.questions {
            let (id, text) = (self.new_id::<Question>().await?, given.question.as_deref().unwrap_or_default().into());
            let question =
                Question { id, group_id, text, answers: distinct(&given.answers), score: given.score.unwrap_or(0) };
            question.check(&self.settings)?;
            self.save(&question).await?;
            longs.push(id);
        }
        if !longs.is_empty() {
            // Anyone can ask for the whole list. Saving has read the ledger, so a racing write conflicts.
            let stored = self.store.list(Source::index(Question::BY_GROUP, [group_id])).await?.len();
            legal(stored + longs.len() <= MAX_LIST, "a group has at most 1,000 questions")?;
        }
        Ok(DataKind::LongsWithVersion(LongsWithVersion { longs, last_updated_date: None }))
    }

    /// Request 511.
    pub(in crate::service) async fn update_question(
        &mut self,
        me: UserId,
        request: &UpdateGroupJoinQuestionRequest,
    ) -> Result {
        let edit = |mut question: Question| {
            assign(&mut question.text, &request.question);
            let answers = if request.answers.is_empty() { question.answers } else { distinct(&request.answers) };
            Question { answers, score: request.score.unwrap_or(question.score), ..question }
        };
        edit(Question::default()).check(&self.settings)?;
        let is_given = request.question.is_some() || request.score.is_some() || !request.answers.is_empty();
        let Some(question) = self.get::<Question>(request.question_id).await?.filter(|_| is_given) else {
            return Ok(());
        };
        self.ensure_staff(question.group_id, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_UPDATE_GROUP_QUESTION).await?;
        self.save(&edit(question)).await.map(drop)
    }

    /// Request 506.
    pub(in crate::service) async fn delete_questions(
        &mut self,
        me: UserId,
        request: &DeleteGroupJoinQuestionsRequest,
    ) -> Result {
        for id in set_of(&request.question_ids)? {
            self.ensure_staff(request.group_id, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_DELETE_GROUP_QUESTION).await?;
            if self.get::<Question>(id).await?.is_some_and(|it| it.group_id == request.group_id) {
                self.remove::<Question>(id).await?;
            }
        }
        Ok(())
    }

    /// Request 509.
    pub(in crate::service) async fn query_questions(
        &mut self,
        me: UserId,
        request: &QueryGroupJoinQuestionsRequest,
    ) -> Result<DataKind> {
        let group = request.group_id;
        if request.with_answers {
            self.ensure_staff(group, me, Code::NOT_GROUP_OWNER_OR_MANAGER_TO_QUERY_GROUP_QUESTION_ANSWER).await?;
        }
        let last_updated_date =
            self.version(List::OfGroup(group, GroupList::Questions), request.last_updated_date).await?;
        let to_wire = |it: Question| GroupJoinQuestion {
            id: Some(it.id),
            group_id: Some(it.group_id),
            question: Some(it.text.into()),
            answers: it.answers.into_iter().filter(|_| request.with_answers).map(Into::into).collect(),
            score: Some(it.score),
            ..Default::default()
        };
        let found = self.store.list(Source::index(Question::BY_GROUP, [group])).await?;
        let group_join_questions = some(found.into_iter().map(to_wire))?;
        Ok(DataKind::GroupJoinQuestionsWithVersion(GroupJoinQuestionsWithVersion {
            group_join_questions,
            last_updated_date,
        }))
    }

    /// Request 500.
    pub(in crate::service) async fn check_answers(
        &mut self,
        me: UserId,
        request: &CheckGroupJoinQuestionsAnswersRequest,
    ) -> Result<DataKind> {
        let (answers, inactive) = (&request.question_id_to_answer, Code::ANSWER_GROUP_QUESTION_OF_INACTIVE_GROUP);
        legal(!answers.is_empty(), "there are no answers")?;
        max_count(answers.len(), MAX_LIST)?;
        let questions = self.store.list(Source::<Question>::ids(answers.keys().copied())).await?;
        let group_id = questions.first().ok_or(inactive)?.group_id;
        ensure(!self.has::<GroupBlock>((group_id, me)).await?, Code::GROUP_QUESTION_ANSWERER_HAS_BEEN_BLOCKED)?;
        ensure(!self.has::<Member>((group_id, me)).await?, Code::GROUP_MEMBER_ANSWER_GROUP_QUESTION)?;
        let (group, rules) = self.live_group(group_id, inactive).await?;
        ensure(rules.join == JoinStrategy::Question, Code::ANSWER_INACTIVE_GROUP_QUESTION)?;

        let is_right =
            |it: &Question| it.group_id == group_id && it.answers.iter().any(|right| answers[&it.id] == *right);
        let right = Vec::from_iter(questions.into_iter().filter(is_right));
        let score = right.iter().fold(0_i32, |sum, it| sum.saturating_add(it.score));
        let (question_ids, joined) = (right.iter().map(|it| it.id).collect(), score >= group.minimum_score);
        if joined {
            self.admit(group_id, me).await?;
        }
        Ok(DataKind::GroupJoinQuestionAnswerResult(GroupJoinQuestionsAnswerResult { score, question_ids, joined }))
    }
}
