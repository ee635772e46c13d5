import { expect, test } from "vitest";
import { readOpenApi } from "../../src/idl/openapi/read.ts";

async function accessOf(path, operationId, summary, scopes = []) {
  const parameters = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true }));
  const get = { operationId, summary, parameters, security: [{ oauth: scopes }] };
  const text = JSON.stringify({ openapi: "3.0.3", paths: { [path]: { get } } });
  return (await readOpenApi({ name: "api.json", text }, async () => undefined)).operations[0].access;
}

test.each([
  ["/auth.revoke", "auth_revoke"],
  ["/apps.uninstall"],
  ["/auth/revoke", "getAuthRevoke"],
  ["/jobs/{id}:cancel"],
  ["/users/delete/{id}"],
  ["/cache/clear.json"],
  ["/sendMessage"],
  ["/setTemperature"],
  ["/orders/{id}/markAsRead"],
  ["/jobs/{id}/rerun"],
  ["/users/{id}/unmute"],
  ["/hosts/{id}/deregister"],
  ["/list/opt-out"],
  ["/cron/run-now"],
  ["/service/restart/all"],
  ["/deleteall"],
  ["/profile", "updateProfile"],
  ["/chat.deleteScheduledMessage"],
  ["/account/log-out/"],
  ["/v1/userSignOut"],
  ["/machines/{id}/start"],
  ["/conversations.archive"],
  ["/views.publish", "views_publish"],
  ["/steps.completed", undefined, "Updates the step."],
  ["/things/{id}", "things_delete"],
  ["/things/{id}", "deleteThing"],
  ["/steps.failed", undefined, "Indicate that a step failed.", ["steps:execute"]],
  ["/permissions.request", undefined, "Allows an app to request further scopes"],
  ["/v2/job", undefined, "Use this method to cancel jobs"],
])("GET %s (%s) writes", async (...named) => expect(await accessOf(...named)).toBe("write"));

test.each([
  ["/users"],
  ["/conversations.history"],
  ["/deleted-items"],
  ["/merge_requests"],
  ["/transfer/{id}"],
  ["/settings"],
  ["/releases"],
  ["/unread"],
  ["/firewall"],
  ["/transfer/all"],
  ["/all"],
  ["/openIssues"],
  ["/update_history", undefined, "Lists the updates"],
  ["/imports/{id}", undefined, "Import status"],
  ["/pulls/{n}/merge", "pulls/check-if-merged"],
  ["/migrations/{id}/archive", undefined, "Download a migration's archive"],
  ["/add-ons", "listAddOns"],
  ["/steps", undefined, "All steps", ["steps:read", "steps:write"]],
  ["/hooks", undefined, "Lists the hooks", ["hooks:write"]],
  ["/pull_request", undefined, "Allows you to see a pull request"],
])("GET %s (%s) reads", async (...named) => expect(await accessOf(...named)).toBe("read"));

test.each([
  [true, ["status", "delete"], "write"],
  [true, ["status", "list"], "read"],
  [false, ["create", "delete"], "read"],
])("a parameter `action` (required: %s) of %j makes a GET a %s", async (required, choices, access) => {
  const parameters = [{ name: "action", in: "query", required, schema: { enum: choices } }];
  const text = JSON.stringify({ openapi: "3.0.3", paths: { "/api": { get: { parameters } } } });
  expect((await readOpenApi({ name: "api.json", text }, async () => undefined)).operations[0].access).toBe(access);
});
