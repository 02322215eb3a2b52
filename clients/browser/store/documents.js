// Every reader sends these same texts, so the server renders each page and event once for all.
const USER = "id name avatarUrl isGuest";
const TREE = "tree(sort:$sort after:$after){comments{...C} more{parentId cursor}}";

export const THREAD = `id key title commentCount locked slowModeSeconds comments{totalCount}
question{id slug state viewerCanCurate topics{slug name} comment{id}}`;
export const IN_CONTEXT = "...C ancestors{...C}";
export const COMMENT = `fragment C on Comment{id parentId state listed version pinned accepted locked
author{${USER}} bodyHtml createdAt editedAt upvotes downvotes score replyCount
viewerVote viewerIsAuthor viewerEditableUntil idempotencyKey}`;

export const PAGE = `query Page($key:String! $sort:CommentSort $after:String){
viewer{user{${USER}} role ban{until reason}}
root:thread(key:$key){${THREAD} question{comment{...C}} eventCursor ${TREE}}}${COMMENT}`;

export const BRANCH = `query Branch($id:ID! $sort:CommentSort $after:String){
root:comment(id:$id){${IN_CONTEXT} thread{id} ${TREE}}}${COMMENT}`;

export const EVENTS = `subscription Events($key:String! $after:String){
threadEvents(key:$key after:$after){__typename cursor thread{${THREAD}}
...on CommentAdded{comment{${IN_CONTEXT}}}
...on CommentChanged{comment{${IN_CONTEXT}}}
...on CountsChanged{comments{...C}}}}${COMMENT}`;
