import { type Command, InvalidArgumentError } from "commander";
import type { SearchOptions, ToolListing } from "../../gateway/directory.ts";
import { readArguments } from "../mcp/arguments.ts";
import { printResult } from "../mcp/print-result.ts";
import { userAsker } from "../mcp/questions.ts";
import type { Toolbox } from "../mcp/toolbox.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";

interface Options {
  json?: boolean;
  url?: string;
  readOnly?: boolean;
}

export default function mcp(command: Command): void {
  command.description("find and call the gateway's tools from a shell (Code Mode)");
  const subcommand = (name: string, description: string) =>
    command
      .command(name)
      .description(description)
      .option("--url <url>", "use the loregate that serves there, with the token in $LOREGATE_TOKEN")
      .option("--read-only", "hide and refuse tools that write")
      .option(...JSON_FLAG);

  subcommand("list", "list the servers, or one server's tools")
    .argument("[server]", "a server")
    .action((server: string | undefined, options: Options, command: Command) =>
      withToolbox(command, async (toolbox) => {
        if (server !== undefined)
          return printTools(await toolbox.tools(server), options, `No tool of ${server} is enabled for you.`);
        printReport({ servers: await toolbox.servers() }, options, ({ servers }) =>
          servers.length === 0
            ? "No tool is enabled for you. See `loregate registry list`."
            : table([
                ["SERVER", "TOOLS", "DESCRIPTION"],
                ...servers.map(({ name, tools, description }) => [name, tools, description]),
              ]),
        );
      }),
    );

  subcommand("search", "find tools by what they do, best first")
    .argument("<query...>", "what you want to do")
    .option("--server <name>", "only this server's tools")
    .option("--terms <a,b>", "up to 20 words that you guess the tool's description uses", (list) => list.split(","))
    .option("--limit <n>", "the most tools to print", positive, 10)
    .action((words: string[], options: Options & SearchOptions, command: Command) =>
      withToolbox(command, async (toolbox) =>
        printTools(await toolbox.search(words.join(" "), options), options, "No tool matches."),
      ),
    );

  subcommand("schema", "print a tool's description and the JSON Schema of its arguments")
    .argument("<server>", "a server")
    .argument("<tool>", "one of its tools; TOOL#a.b opens a part of a large schema, and TOOL#* all")
    .action((server: string, tool: string, _: Options, command: Command) =>
      withToolbox(command, async (toolbox) =>
        console.log(JSON.stringify(await toolbox.schema(server, tool), null, process.stdout.isTTY ? 2 : 0)),
      ),
    );

  subcommand("call", "call a tool and print its result as JSON")
    .argument("<server>", "a server")
    .argument("<tool>", "one of its tools")
    .argument("[arguments]", "a JSON object, @FILE, or - for standard input", "{}")
    .option("--fields <paths>", "keep only these dotted paths of the result, such as total,items.user.login")
    .option("--out <file>", "write the result there, and print only its name, size and shape")
    .option(
      "--answer <json>",
      "the answer to the server's next question: a form's fields, accept or decline; repeatable",
      (answer, earlier: string[] = []) => [...earlier, answer],
    )
    .action(
      async (
        server: string,
        tool: string,
        given: string,
        options: { fields?: string; out?: string; answer?: string[] },
        command: Command,
      ) => {
        const args = await readArguments(given);
        const askUser = userAsker(server, options.answer ?? []);
        await withToolbox(command, (toolbox) =>
          printResult(options.out, () => toolbox.call(server, tool, args, { fields: options.fields, askUser })),
        );
      },
    );
}

async function withToolbox(command: Command, work: (toolbox: Toolbox) => Promise<void>): Promise<void> {
  const { url, readOnly = false } = command.opts<Options>();
  if (url !== undefined) return work((await import("../mcp/remote-toolbox.ts")).remoteToolbox(url, readOnly));
  return (await import("../mcp/toolbox.ts")).withLocalToolbox(command, readOnly, work);
}

function printTools(tools: ToolListing[], options: Options, none: string): void {
  const line = ({ server, name, access, description }: ToolListing) =>
    `${server} ${name} (${access})${description && `: ${description}`}`;
  printReport({ tools }, options, () => tools.map(line).join("\n") || none);
}

function positive(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}
