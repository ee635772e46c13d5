import { verifyWiki } from "../../src/wiki/verifying/verify.ts";
import { writeWiki } from "../../src/wiki/writing/write.ts";
import { indexed } from "../support/knowledge.ts";
import { agreeable, startModels } from "../support/model-stand-in.mjs";
import { writeFiles } from "../support/workspace.ts";
import { runOn, WORKSPACE } from "../wiki/workspace.ts";

export const MONEY = "store/store/money";
export const MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";
/** Every character here means something in an address or in HTML. */
export const ODD_FILE = "store/odd/50% <b> & #1?.py";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** 2,000 functions in 40 files of 20 folders, which all call `round_cents`. */
const CROWD = Object.fromEntries(
  times(40, (file) => [
    `desks/desk${file % 20}/part${file}.py`,
    `from store.money.rounding import round_cents\n${times(50, (n) => `def job_${file}_${n}():\n    round_cents(${n})\n`).join("")}`,
  ]),
);

const REPOSITORIES = {
  store: {
    ...WORKSPACE.store,
    [ODD_FILE]: `"""${MARKUP}"""\n\n\ndef odd_one():\n    pass\n`,
    "docs/adr/0001-round-once.md": `# Round once, at the end

Status: accepted

## Decision

Only \`round_cents\` rounds. ${MARKUP} ![a picture](https://pictures.example/a.png) [a link](javascript:alert(3))

\`\`\`python
def total(): return 1
\`\`\`

\`\`\`mermaid
not a diagram
\`\`\`

## 배경

금액은 마지막에 한 번만 반올림한다.

金額は最後に一度だけ丸めます。
`,
  },
  payroll: WORKSPACE.payroll,
  crowd: { ...CROWD, "pyproject.toml": '[project]\nname = "crowd"\ndependencies = ["store"]\n' },
  lonely: { "main.py": "def alone():\n    pass\n" },
};

/** A home in which the page of MONEY has verified claims, a page is hand-written, and only humans may see `payroll`. */
export async function wikiHome() {
  const models = await startModels(agreeable);
  const made = await indexed(REPOSITORIES, {
    writer: { url: models.url, model: "gemma4" },
    verifiers: { local: { url: models.url, model: "qwen3" } },
    policy: { repos: { payroll: { allow: ["human"] } } },
  });
  await writeWiki(runOn(made.home), { modules: [MONEY] });
  await verifyWiki(runOn(made.home));
  models.close();
  writeFiles(made.home, {
    "wiki-output/private/안내 #1/index.md": `# Notes\n\nRead [the money page](../${MONEY}/index.md) first.\n`,
  });
  return made;
}
