/** Makes every library's `fetch` heed the environment's proxy, which Node's own does not. */
export function useProxy(): void {
  const { http_proxy, https_proxy, HTTP_PROXY, HTTPS_PROXY } = process.env;
  if (!(http_proxy || https_proxy || HTTP_PROXY || HTTPS_PROXY)) return;
  let loading: Promise<typeof fetch> | undefined;
  globalThis.fetch = async (url, init) => {
    loading ??= import("./fetch.ts").then(({ proxiedFetch }) => proxiedFetch());
    return (await loading)(url, init);
  };
}
