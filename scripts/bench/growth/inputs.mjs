// Inputs of any size. `size` is the larger of the two that are measured.
// `files` are committed and indexed; `prepare` may change them and name another folder to ask from; `calls` are then made.
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";

const range = (count) => Array.from({ length: count }, (_, at) => at);
const lines = (count, line) => `${range(count).map(line).join("\n")}\n`;
const files = (count, file) => Object.fromEntries(range(count).map(file));
const about = (target) => [
  ["graph_neighbors", { target }],
  ["graph_impact", { target }],
];
const functions = (count, result) =>
  lines(count, (at) => `export function step${at}(order) {\n\n\n\n\n  return ${result};\n\n\n\n}`);

export const INPUTS = {
  "`export *` lines": {
    size: 3000,
    files: (count) => ({
      "index.ts": lines(count, (at) => `export * from "./m${at}";`),
      ...files(count, (at) => [
        `m${at}.ts`,
        `import { f${at >> 1} as half } from "./index";\nexport function f${at}() { half(); }\n`,
      ]),
    }),
    calls: about("f1"),
  },
  "hunks in one file": {
    size: 2000,
    files: (count) => ({ "steps.ts": functions(count, "order") }),
    prepare: (repo, count) => writeFileSync(`${repo}/steps.ts`, functions(count, "order.total")),
    calls: [
      ["graph_impact", { diff: "app" }],
      ["context_pack", { intent: "review", target: "app" }],
    ],
  },
  overloads: {
    size: 3000,
    files: (count) => ({
      "A.java": `class A {\n${lines(count, (at) => `class T${at} {} void put(T${at} a) {} void g${at}(T${at} a) { put(a); }`)}}\n`,
      "a.ts": `${lines(count, (at) => `export function take(kind: "k${at}"): void;`)}export function take(kind: string) {}\n${lines(count, (at) => `take("k${at}");`)}`,
    }),
    calls: [...about("A.put"), ...about("take")],
  },
  callers: {
    size: 10_000,
    files: (count) => ({
      "core.py": "def audit(): pass\n",
      ...files(count / 10, (at) => [
        `p${at % 30}/m${at}.py`,
        `from core import audit\n${lines(10, (inner) => `def f${at}_${inner}(): audit()`)}`,
      ]),
    }),
    calls: [...about("audit"), ["context_pack", { intent: "impact", target: "audit" }]],
  },
  templates: {
    size: 2000,
    files: (count) => ({
      "requirements.txt": "flask\n",
      "templates/base.html": lines(count, (at) => `{% block b${at} %}{% include "p${at}.html" %}{% endblock %}`),
      ...files(count, (at) => [`templates/p${at}.html`, `{% extends "base.html" %}{{ url_for("view${at}") }}\n`]),
      "app.py": `from flask import Flask, render_template\napp = Flask(__name__)\n${lines(count, (at) => `@app.get("/p${at}")\ndef view${at}(): return render_template("p${at}.html")`)}`,
      "Row.vue": "<template><p /></template>\n",
      "List.vue": `<script setup>\nimport Row from "./Row.vue";\n${lines(count, (at) => `function on${at}() {}`)}</script>\n<template>\n${lines(count, (at) => `<Row @click="on${at}()" />`)}</template>\n`,
    }),
    calls: [...about("templates/base.html"), ...about("Row.vue")],
  },
  "SQL statements": {
    size: 3000,
    files: (count) => ({
      "schema.sql": `CREATE TABLE users (id int);\n${lines(count, (at) => `CREATE TABLE t${at} (id int, user_id int REFERENCES users (id));`)}`,
      "queries.py": lines(
        count,
        (at) => `def q${at}(db): return db.execute("SELECT u.id FROM t${at} t JOIN users u ON u.id = t.user_id")`,
      ),
    }),
    calls: [...about("table:users"), ...about("schema.sql")],
  },
  topics: {
    size: 3000,
    files: (count) => {
      const start = 'import { connect } from "nats";\nconst bus = await connect();\n';
      return {
        "send.ts": start + lines(count, (at) => `export function send${at}() { bus.publish("orders.o${at}.made"); }`),
        "hear.ts": `${start}bus.subscribe("orders.>");\n${lines(count, (at) => `export function hear${at}() { bus.subscribe("orders.o${at}.*"); }`)}`,
      };
    },
    calls: [...about("topic:orders.o1.made"), ...about("send.ts")],
  },
  routes: {
    size: 3000,
    files: (count) => ({
      "server.js": `const app = require("express")();\n${lines(count, (at) => `app.get("/r${at}/:id", (request, reply) => reply.end());`)}`,
      "client.js": lines(count, (at) => `export function get${at}(id) { return fetch("/r${at}/" + id); }`),
    }),
    calls: [...about("GET /r1/{id}"), ...about("server.js")],
  },
  mentions: {
    size: 3000,
    files: (count) => ({
      "core.py": "def refund(): pass\n",
      "long.md": lines(count * 10, (at) => `Step ${at} is a refund.`),
      ...files(count, (at) => [`p${at % 30}/m${at}.py`, `def f${at}(x):\n    # Not a refund.\n    return x.refund\n`]),
    }),
    calls: [...about("refund"), ["rag_search", { query: "refund" }]],
  },
  "files edited in a worktree": {
    size: 2000,
    files: (count) => ({
      "core.py": "def audit(): pass\n",
      ...files(count, (at) => [`p${at % 30}/m${at}.py`, `from core import audit\ndef f${at}(): pass\n`]),
    }),
    prepare(repo, count) {
      execFileSync("git", ["worktree", "add", "--quiet", "--detach", `${repo}-tree`], { cwd: repo });
      for (const at of range(count)) appendFileSync(`${repo}-tree/p${at % 30}/m${at}.py`, `def g${at}(): audit()\n`);
      return `${repo}-tree`;
    },
    calls: about("audit"),
  },
  "saves of one file": {
    size: 40,
    files: () => ({ "steps.ts": functions(1000, "order") }),
    async whileServing(repo, count, server) {
      for (const at of range(count)) {
        appendFileSync(`${repo}/steps.ts`, `export function saved${at}(marker${at}) {}\n`);
        while (!(await server.call("graph_get_symbol", { target: `saved${at}` })).includes(`marker${at}`));
      }
    },
    calls: about("step1"),
  },
};
