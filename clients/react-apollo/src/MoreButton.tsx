import { useActionState, type ReactNode } from "react";

export function MoreButton({
  load,
  children,
}: {
  load: () => Promise<unknown>;
  children: ReactNode;
}) {
  const [failure, action, isLoading] = useActionState(
    () =>
      load().then(
        () => "",
        (error: Error) => error.message,
      ),
    "",
  );
  return (
    <form className="more" action={action}>
      <button disabled={isLoading}>{children}</button>
      {failure && <span role="alert">{failure}</span>}
    </form>
  );
}
