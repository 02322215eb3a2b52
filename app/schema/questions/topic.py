import strawberry

from app.domain.ids import topic_id
from app.domain.questions import records
from app.domain.questions.feed import FollowKind, FollowTarget
from app.schema.basics import Node
from app.schema.context import Info
from app.schema.fields import fact_field
from app.store.questions import follows


@strawberry.type(description="A subject that questions are filed under.")
class Topic(Node):
    number: strawberry.Private[int]

    slug: str = strawberry.field(description="Its name in addresses and inputs.")
    name: str = strawberry.field(description="Plain text.")
    description: str | None = strawberry.field(description="Plain text.")

    @classmethod
    def of(cls, topic: records.Topic) -> "Topic":
        number, slug, name, description = topic
        id = strawberry.ID(topic_id(number))
        return cls(id=id, number=number, slug=slug, name=name, description=description)

    @classmethod
    async def load(cls, info: Info, number: int) -> "Topic | None":
        info.context.loaders.has_untracked_reads = True
        topic = await info.context.subject_loaders.topic.load(number)
        return cls.of(topic) if topic else None

    @fact_field("Whether the viewer follows it.", follows.viewer_follows, bool)
    def viewer_follows(self) -> FollowTarget:
        return FollowTarget(FollowKind.TOPIC, self.number)
