import type { HttpBinding } from "../../../idl/openapi/binding.ts";
import type { Adapter } from "../adapter.ts";
import { noAddress } from "../failures.ts";
import { HttpClient } from "../http/client.ts";
import { withoutSecretVariables } from "../secrets.ts";
import type { Source } from "../source.ts";
import { resultOf } from "./reply.ts";
import { headersThatMatter } from "./reply-headers.ts";
import { buildRequest } from "./request.ts";

const ownQueryOf = ({ address }: Source) => [...new URLSearchParams(address?.split("?")[1]).keys()];

export const adapter: Adapter<HttpBinding> = {
  async read(source, context) {
    const [{ openDefinition }, { readOpenApi }] = await Promise.all([
      import("../definition-files.ts"),
      import("../../../idl/openapi/read.ts"),
    ]);
    const { file, readImport } = await openDefinition(source, context, { anyFolderAbove: false });
    const ownHeaders = Object.keys({ ...source.headers, ...context.headers });
    const { address, variables } = source;
    const api = await readOpenApi(file, readImport, { ownHeaders, ownQuery: ownQueryOf(source), address, variables });
    // An operation with an address of its own names it.
    if (variables) for (const one of api.operations) one.description = withoutSecretVariables(one.description, source);
    return api;
  },

  connect(source) {
    const client = new HttpClient(source);
    const ownQuery = ownQueryOf(source);
    return {
      async call(call) {
        if (!source.address || !URL.canParse(source.address)) throw noAddress("--base-url URL");
        const request = buildRequest(source.address, call);
        const reply = await client.send(request);
        const headers = headersThatMatter(reply.headers, request, call.tool.reply?.headers ?? [], ownQuery);
        return resultOf(reply, request.url, headers);
      },
      close: () => client.close(),
    };
  },
};
