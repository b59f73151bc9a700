import { needsToken, token, view } from "../server.ts";
import { Problem } from "./elements.tsx";
import { useAction } from "./dialog.tsx";

export function SignIn() {
  const { error, run } = useAction();
  const signIn = (event: Event) => {
    event.preventDefault();
    const given = (new FormData(event.currentTarget as HTMLFormElement).get("token") as string).trim();
    void run(async () => {
      if (!/^[!-~]+$/.test(given)) throw new Error("A token has only ASCII characters, and no spaces.");
      token.set(given);
      await view("overview", {}).catch((refusal: unknown) => {
        token.set("");
        throw refusal;
      });
      needsToken.set(false);
    });
  };
  return (
    <main class="sign-in">
      <form class="card" onSubmit={signIn}>
        <h1 class="brand">
          <img src="icon.svg" alt="" width="28" height="28" />
          dacapo
        </h1>
        <input name="username" autocomplete="username" value="dacapo" hidden />
        <label>
          Token
          <input name="token" type="password" autocomplete="current-password" required autofocus />
        </label>
        <p class="hint">The one that the dashboard was started with. This browser keeps it until you sign out.</p>
        <Problem error={error} />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
