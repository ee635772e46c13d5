import type { HttpBinding } from "../../../idl/openapi/binding.ts";
import type { Adapter } from "../adapter.ts";
import { noAddress } from "../failures.ts";
import { HttpClient } from "../http/client.ts";
import { resultOf } from "./reply.ts";
import { buildRequest } from "./request.ts";

export const adapter: Adapter<HttpBinding> = {
  async read(source, context) {
    const [{ openDefinition }, { readOpenApi }] = await Promise.all([
      import("../definition-files.ts"),
      import("../../../idl/openapi/read.ts"),
    ]);
    const { file, readImport } = await openDefinition(source, context, { anyFolderAbove: false });
    const ownHeaders = Object.keys({ ...source.headers, ...context.headers });
    const ownQuery = [...new URLSearchParams(source.address?.split("?")[1]).keys()];
    return readOpenApi(file, readImport, { ownHeaders, ownQuery, variables: source.variables });
  },

  connect(source) {
    const client = new HttpClient(source);
    return {
      async call(call) {
        if (!source.address || !URL.canParse(source.address)) throw noAddress("--base-url URL");
        const request = buildRequest(source.address, call);
        return resultOf(await client.send(request), request.url);
      },
      close: () => client.close(),
    };
  },
};
