import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isJsonObject } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";
import { readYaml } from "../../../base/yaml.ts";

export interface Command {
  purpose: "run" | "test";
  text: string;
  /** The file that says so. */
  from: string;
}

/** A service of a compose file. `folder` is where it is built from; one without is made from an image. */
export interface Container {
  name: string;
  folder?: string;
  image?: string;
}

const RUNS = /^(dev|start|serve|server|run|up)$/;
const TESTS = /^(tests?|run-tests|spec)$/;
const COMPOSE = /^(docker-)?compose\.ya?ml$/;
const PIPELINE = /\/(\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config)\.ya?ml$/;
const TASK_FILE = /^(Makefile|[Jj]ustfile|Procfile|manage\.py|artisan|tox\.ini)$/;
const RUNS_TESTS =
  /^(?:\w+=\S+ )*((?:(?:bundle exec|uv run|poetry run|npx|python3? -m) (?:--\S+ )*)?(?:[\w./]*\/)?(?:pytest|tox|rspec|phpunit|pest|vitest|jest|ctest|(?:go|cargo|dotnet|mix|swift|flutter|rails|rake|make|composer|gradlew?|php artisan|npm|pnpm|yarn|bun)(?: run)? test[\w:-]*|mvnw? .*\b(?:test|verify|package))(?: [^$|&;<>\\`]{0,60})?)$/;

export function isCompose(path: string): boolean {
  return COMPOSE.test(posix.basename(path));
}

/** Beside the manifests. */
export function holdsCommands(path: string): boolean {
  return isCompose(path) || PIPELINE.test(path) || TASK_FILE.test(posix.basename(path));
}

/** How a file says that its project is run and tested. `has` tells whether a file lies beside it. */
export function commandsOf(path: string, lines: readonly string[], has: (name: string) => boolean): Command[] {
  const name = posix.basename(path);
  const text = lines.join("\n");
  const command = (purpose: Command["purpose"], written: string): Command => ({ purpose, text: written, from: path });
  const tasks = (names: readonly string[], runner: string) =>
    names.flatMap((task) =>
      RUNS.test(task) || TESTS.test(task) ? command(RUNS.test(task) ? "run" : "test", `${runner} ${task}`) : [],
    );
  const both = (run: string | false, test: string | false) => [
    ...(run ? [command("run", run)] : []),
    ...(test ? [command("test", test)] : []),
  ];

  if (PIPELINE.test(path)) {
    const steps = lines.map((line) =>
      line
        .replace(/^\s*(- )?(run: |command: )?/, "")
        .trim()
        .slice(0, 200),
    );
    return steps.flatMap((step) => RUNS_TESTS.exec(step)?.[1] ?? []).map((step) => command("test", step));
  }
  if (isCompose(path)) return both("docker compose up", false);
  if (name.endsWith(".csproj")) return both(/Sdk\.Web|<OutputType>Exe/.test(text) && "dotnet run", false);
  const maven = has("mvnw") ? "./mvnw" : "mvn";
  const gradle = has("gradlew") ? "./gradlew" : "gradle";
  switch (name) {
    case "package.json": {
      const { scripts, packageManager = "" } = objectOf(parse(text));
      const locked = ["pnpm-lock.yaml", "yarn.lock", "bun.lock"].find(has) ?? String(packageManager);
      const real = Object.entries(objectOf(scripts)).filter(([, script]) => !/no test specified/.test(String(script)));
      return tasks(
        real.map(([task]) => task),
        `${/^(pnpm|yarn|bun)/.exec(locked)?.[0] ?? "npm"} run`,
      );
    }
    case "composer.json":
      return tasks(Object.keys(objectOf(objectOf(parse(text)).scripts)), "composer run");
    case "Makefile":
    case "justfile":
    case "Justfile":
      return tasks(
        lines.flatMap((line) => /^([\w-]+) *:(?!=)/.exec(line)?.[1] ?? []),
        name === "Makefile" ? "make" : "just",
      );
    case "Procfile":
      return both(/^web: *(.{1,100})$/m.exec(text)?.[1] ?? false, false);
    case "Gemfile":
      return both(
        /^[ \t]*gem ["']rail(s|ties)["']/m.test(text) && has("config.ru") && "bin/rails server",
        /^[ \t]*gem ["']rspec/m.test(text) && "bundle exec rspec",
      );
    case "manage.py":
      return both("python manage.py runserver", false);
    case "artisan":
      return both("php artisan serve", "php artisan test");
    case "pyproject.toml":
      return both(false, /^\[tool\.pytest/m.test(text) && "pytest");
    case "tox.ini":
      return both(false, /^\[tox\]/m.test(text) && "tox");
    case "go.mod":
      return both(has("main.go") && "go run .", "go test ./...");
    case "Cargo.toml":
      return both(/\[\[bin\]\]/.test(text) && "cargo run", "cargo test");
    case "pom.xml":
      return both(
        /spring-boot-starter/.test(text) && !/<modules>/.test(text) && `${maven} spring-boot:run`,
        `${maven} test`,
      );
    case "build.gradle":
    case "build.gradle.kts":
      return both(/org\.springframework\.boot/.test(text) && `${gradle} bootRun`, `${gradle} test`);
    default:
      return [];
  }
}

/** The services of a compose file; none if it cannot be read. */
export function containersOf(path: string, lines: readonly string[]): Container[] {
  try {
    const [compose] = readYaml(lines.join("\n"), { json: true });
    return Object.entries(objectOf(objectOf(compose).services)).map(([name, service]) => {
      const { build, image } = objectOf(service);
      const { context = ".", dockerfile = "Dockerfile" } = isJsonObject(build) ? build : { context: build };
      const file = posix.join(posix.dirname(path), String(context), String(dockerfile));
      const place = file.includes("$") ? file : posix.dirname(file);
      const folder = build ? place : undefined;
      return {
        name,
        folder,
        image: typeof image === "string" ? posix.basename(image.replace(/[:@][^/]*$/, "")) : undefined,
      };
    });
  } catch {
    return [];
  }
}
