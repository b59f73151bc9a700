import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { requireProgram } from "./programs.ts";

export interface Certificate {
  readonly cert: string;
  readonly key: string;
  readonly certPath: string;
  readonly keyPath: string;
}

/** A certificate authority in a folder of its own. */
export class Authority {
  readonly folder: string = mkdtempSync(join(tmpdir(), "dacapo-certificates-"));
  readonly root: Certificate;

  constructor() {
    // An empty configuration, so that the machine's adds no extensions.
    writeFileSync(join(this.folder, "config"), "[req]\ndistinguished_name=name\n[name]\n");
    this.root = this.#make("authority", ["-addext", "basicConstraints=critical,CA:TRUE"]);
  }

  /** `names` as in `"IP:127.0.0.1,DNS:db.test"`. */
  issue(commonName: string, names: string = `DNS:${commonName}`): Certificate {
    const { certPath, keyPath } = this.root;
    return this.#make(commonName, ["-CA", certPath, "-CAkey", keyPath, "-addext", `subjectAltName=${names}`]);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }

  #make(name: string, more: string[]): Certificate {
    const [certPath, keyPath] = [join(this.folder, `${name}.crt`), join(this.folder, `${name}.key`)];
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", keyPath];
    const args = ["req", "-x509", "-config", "config", "-subj", `/CN=${name}`, "-out", certPath, ...key, ...more];
    execFileSync(requireProgram("openssl"), args, { cwd: this.folder, stdio: "pipe" });
    return { cert: readFileSync(certPath, "utf8"), key: readFileSync(keyPath, "utf8"), certPath, keyPath };
  }
}
