import { mutationOf } from "../store/api.js";

export const SITE = "query Site{site{allowsGuests}}";
export const PREVIEW = "query Preview($body:String!){preview(body:$body)}";
export const SIGN_IN_AS_GUEST = mutationOf("signInAsGuest", "token");
export const RECORD_VIEW = mutationOf("recordView", "counted");

export const UNREAD_COUNT = "subscription UnreadCount{inboxChanged{unreadCount}}";
export const INBOX = `query Inbox($after:String){inbox{wantsEmail notifications(after:$after){
pageInfo{hasNextPage endCursor} nodes{id kind isRead
comment{id body createdAt author{name} thread{id key title url}}}}}}`;
export const UPDATE_INBOX = mutationOf("updateInbox", "__typename");
export const MARK_READ = mutationOf("markNotificationsRead", "__typename");
