import { execFile } from "node:child_process";

export interface RunOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  timeout?: number;
}

export interface Finished {
  ok: boolean;
  stdout: string;
  /** Both streams, and how the process ended if that was not well. */
  output: string;
}

/** Runs a program to its end, or kills it at the timeout. */
export function run([executable, ...args]: [string, ...string[]], options: RunOptions): Promise<Finished> {
  const { cwd, timeout = 50_000 } = options;
  const env = { ...process.env, ...options.env };
  return new Promise((resolve) => {
    execFile(
      executable,
      args,
      { cwd, env, timeout, killSignal: "SIGKILL", maxBuffer: 2 ** 26 },
      (error, stdout, stderr) => {
        const ending = error?.killed
          ? `did not exit within ${timeout} ms`
          : `ended with ${error?.code ?? error?.signal}`;
        resolve({ ok: !error, stdout, output: `${stdout}${stderr}${error ? `\n${executable} ${ending}` : ""}` });
      },
    );
  });
}

/** What a program printed. If it fails, so does this, with all its output. */
export async function outputOf(command: [string, ...string[]], options: RunOptions): Promise<string> {
  const { ok, stdout, output } = await run(command, options);
  if (!ok) throw new Error(output);
  return stdout;
}
