import { readFileSync } from "node:fs";
import { messageOf, refusal, show } from "../../core/errors.ts";
import { causesOf, type Password, unavailableError } from "./server-options.ts";

/** A certificate or a key. `namedBy` is the setting that names its file. */
export function readPem(path: string, namedBy: string): string {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw refusal("store-refused", `The file of ${namedBy} cannot be read: ${messageOf(error)}. Correct the path.`);
  }
  if (text.includes("-----BEGIN ")) return text.replace(/^\uFEFF/, "");
  throw refusal("store-refused", `The file of ${namedBy} is not PEM text. Convert it with openssl.`);
}

/** A function that fails or hangs is an outage, as of the service that hands out tokens. */
export async function askPassword(
  password: Password | undefined,
  timeoutMs: number,
  where: string,
): Promise<string | undefined> {
  if (typeof password !== "function") return password;
  let timer: NodeJS.Timeout | undefined;
  const answer: unknown = await new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`it gave no answer in ${timeoutMs} ms`)), timeoutMs);
    Promise.resolve(password()).then(resolve, reject);
  })
    .catch((error: unknown) =>
      Promise.reject(unavailableError(where, `the password function failed: ${messageOf(error)}`, error)),
    )
    .finally(() => clearTimeout(timer));
  if (typeof answer === "string") return answer;
  throw refusal("store-refused", `The password function of ${where} gave ${show(answer)}. It must give text.`);
}

const NETWORK_CODE =
  /^E(CONN(REFUSED|RESET|ABORTED)|PIPE|TIMEDOUT|NOTFOUND|NOENT|AI_AGAIN|(HOST|NET)(UNREACH|DOWN)|ADDRNOTAVAIL|[MN]FILE|AGAIN|NOBUFS)$/;

/** Also from inside another error. A missing file counts only as a socket that is not there yet. */
export const isNetworkError = (error: unknown): boolean =>
  causesOf(error).some(
    ({ code, syscall }) => NETWORK_CODE.test(String(code)) && (code !== "ENOENT" || syscall === "connect"),
  );
