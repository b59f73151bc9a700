// Turns the log's JSON Schema into plain TypeScript: the events' types, and a check for each. Users then need Effect
// neither to compile against the types nor to read a log, where loading it would take longer than most replays.

interface Node {
  readonly $ref?: string;
  readonly type?: string;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Node[];
  /** Of null only: it is how a struct with no members is written. */
  readonly not?: Node;
  readonly pattern?: string;
  readonly minimum?: number;
  readonly items?: Node;
  readonly prefixItems?: readonly Node[];
  readonly properties?: Readonly<Record<string, Node>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Node | true;
}

interface Document {
  readonly oneOf: readonly { readonly oneOf?: readonly Node[] }[];
  readonly $defs: Readonly<Record<string, Node>>;
}

/** `maximum` is that of a safe integer, and the counts of items are those of a tuple. */
const UNDERSTOOD = new Set(
  "$ref type enum anyOf not pattern minimum maximum items prefixItems minItems maxItems properties required additionalProperties".split(
    " ",
  ),
);

const nameOf = (ref: string) => ref.slice(ref.lastIndexOf("/") + 1);
const valuesOf = ({ additionalProperties: rest }: Node): Node => (typeof rest === "object" ? rest : {});
const membersOf = (node: Node) =>
  Object.entries(node.properties ?? {}).map(([name, member]) => ({
    name,
    member,
    isRequired: node.required?.includes(name),
  }));

function typeOf(node: Node): string {
  if (node.$ref) return nameOf(node.$ref);
  if (node.not) return "{}";
  if (node.enum) return node.enum.map((each) => JSON.stringify(each)).join(" | ");
  if (node.anyOf) return node.anyOf.map(typeOf).join(" | ");
  if (node.prefixItems) return `readonly [${node.prefixItems.map(typeOf).join(", ")}]`;
  if (node.type === "array") return `ReadonlyArray<${typeOf(node.items ?? {})}>`;
  if (node.type !== "object") return node.type === "integer" ? "number" : (node.type ?? "unknown");
  const members = membersOf(node).map(
    ({ name, member, isRequired }) => `readonly ${name}${isRequired ? "" : "?"}: ${typeOf(member)}`,
  );
  return `{ ${members.join("; ") || `readonly [name: string]: ${typeOf(valuesOf(node))}`} }`;
}

/** The text of `packages/core/log/wire-checks.ts`. */
export function checksText(schemaText: string): string {
  const { oneOf, $defs } = JSON.parse(schemaText) as Document;
  const patterns: string[] = [];

  function test(node: Node, value: string): string {
    const unknown = Object.keys(node).find((keyword) => !UNDERSTOOD.has(keyword));
    if (unknown)
      throw new Error(`The wire format uses ${unknown}, which packages/dev/spec/checks.ts cannot check yet.`);
    if (node.$ref) return `is${nameOf(node.$ref)}(${value})`;
    if (node.not) return `${value} != null`;
    if (node.enum) return `(${node.enum.map((each) => `${value} === ${JSON.stringify(each)}`).join(" || ")})`;
    if (node.anyOf) return `(${node.anyOf.map((each) => test(each, value)).join(" || ")})`;
    const all = (...tests: string[]) => `(${tests.join(" && ")})`;
    switch (node.type) {
      case undefined:
        return `${value} !== undefined`;
      case "null":
        return `${value} === null`;
      case "integer":
      case "number": {
        const isNumber = `Number.${node.type === "integer" ? "isSafeInteger" : "isFinite"}(${value})`;
        return (node.minimum ?? -Infinity) > Number.MIN_SAFE_INTEGER
          ? all(isNumber, `${value} >= ${node.minimum}`)
          : isNumber;
      }
      case "array": {
        const items = node.prefixItems?.map((item, n) => test(item, `${value}[${n}]`));
        if (items) return all(`Array.isArray(${value})`, `${value}.length === ${items.length}`, ...items);
        return all(`Array.isArray(${value})`, `${value}.every((item: any) => ${test(node.items ?? {}, "item")})`);
      }
      case "object": {
        const values = valuesOf(node);
        const ofValues = values.type ? [`Object.values(${value}).every((item: any) => ${test(values, "item")})`] : [];
        return all(`isObject(${value})`, ...membersOf(node).map((each) => testMember(each, value)), ...ofValues);
      }
      default: {
        const isType = `typeof ${value} === "${node.type}"`;
        if (node.pattern === undefined) return isType;
        if (!patterns.includes(node.pattern)) patterns.push(node.pattern);
        return all(isType, `PATTERN_${patterns.indexOf(node.pattern)}.test(${value})`);
      }
    }
  }

  function testMember({ name, member, isRequired }: ReturnType<typeof membersOf>[number], of: string): string {
    const holds = test(member, `${of}.${name}`);
    return isRequired ? holds : `(${of}.${name} === undefined || ${holds})`;
  }

  /** A line for each member of the event and of its data, so that a failure names the member. */
  const lines = (node: Node, of: string): string[] =>
    membersOf(node).flatMap((each) => {
      if (!each.isRequired && Object.keys(each.member).length === 0) return [];
      const fails = (holds: string) => `    if (!(${holds})) return "${`${of}.${each.name}`.slice(2)}";`;
      if (each.name !== "data" || !each.member.properties) return [fails(testMember(each, of))];
      return [fails(`isObject(${of}.data)`), ...lines(each.member, `${of}.data`)];
    });

  const family = (name: string, checkers: string, refs: readonly Node[] = []) => {
    const types = refs.map(({ $ref = "" }) => [nameOf($ref), $defs[nameOf($ref)] as Node] as const);
    return [
      `export type ${name} =\n${types.map(([, node]) => `  | ${typeOf(node)}`).join("\n")};\n`,
      `export const ${checkers}: ReadonlyMap<string, Checker> = new Map<string, Checker>([`,
      ...types.map(([type, node]) =>
        [`  ["${type}", (e: any) => {`, ...lines(node, "e"), "    return undefined;", "  }],"].join("\n"),
      ),
      "]);\n",
    ];
  };

  const shared = [...new Set(JSON.stringify($defs).match(/#\/\$defs\/\w+/g))]
    .map(nameOf)
    .flatMap((name) => [
      `export interface ${name} ${typeOf($defs[name] as Node)}\n`,
      `const is${name} = (value: any): boolean => ${test($defs[name] as Node, "value")};\n`,
    ]);
  const families = [
    ...family("CursorEvent", "cursorCheckers", oneOf[0]?.oneOf),
    ...family("ExternalEvent", "externalCheckers", oneOf[1]?.oneOf),
  ];
  return [
    "// Generated from wire.ts by `pnpm spec`. Do not edit it.\n",
    "/** Gives the path of the first member that is missing or malformed. */",
    "type Checker = (event: object) => string | undefined;\n",
    ...patterns.map((pattern, n) => `const PATTERN_${n} = /${pattern}/u;`),
    'const isObject = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);\n',
    ...shared,
    ...families,
  ].join("\n");
}
