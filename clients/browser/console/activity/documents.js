export const ACTIVITY = `query Activity($hours: Int!) {
  activity(hours: $hours) { start posted held approved removed }
}`;
