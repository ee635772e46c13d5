import protobuf from "protobufjs";
import protojson from "protobufjs/ext/protojson.js";
import { messageOf } from "../../../base/errors.ts";
import { isExactNumber, isJsonObject, type JsonObject } from "../../../base/json.ts";
import { mapValues } from "../../../base/json-values.ts";
import { nearest } from "../../../base/nearest.ts";
import type { GrpcBinding } from "../../../idl/protobuf/binding.ts";
import { hasOwnJsonForm } from "../../../idl/protobuf/schemas.ts";
import { addCommonTypes } from "../../../idl/protobuf/well-known.ts";
import { bytesOfBase64, pathTo, unreadableReply, wrongArgument } from "../failures.ts";

const FREE_FORM = /^\.google\.protobuf\.(Struct|Value|ListValue)$/;

/** One method's messages, between the canonical JSON mapping and bytes. */
export class Codec {
  readonly #request: protobuf.Type;
  readonly #response: protobuf.Type;
  readonly #hasFloats: boolean;

  constructor(private readonly binding: GrpcBinding) {
    const root = protobuf.Root.fromJSON(binding.types);
    if (root.lookup(".google.protobuf.Any")) addCommonTypes(root);
    this.#hasFloats = JSON.stringify(binding.types).includes('"float"');
    this.#request = root.lookupType(`.${binding.request}`);
    this.#response = root.lookupType(`.${binding.response}`);
    // An `Any` of a type that the definition lacks comes back as its bytes, rather than failing the whole reply.
    const opaque = new protobuf.Type("_Opaque").add(new protobuf.Field("value", 1, "bytes"));
    root.add(opaque).resolveAll();
    opaque.decode = (value) => opaque.create({ value });
    root.lookupType = (name) => messageNamed(root, String(name)) ?? opaque;
  }

  encode(args: JsonObject): Uint8Array {
    const type = this.#request;
    const [value, path] = this.binding.wrapped ? [args.value, "value"] : [args, ""];
    const json = checkedMessage(type, value, path);
    try {
      return type.encode(protojson.fromJson(type, json)).finish();
    } catch (error) {
      throw wrongArgument(
        faultyPath(type, json, path),
        messageOf(error)
          .replace(/^\.[\w.]+: /, "")
          .slice(0, 300),
      );
    }
  }

  decode(bytes: Uint8Array): unknown {
    try {
      const json = protojson.toJson(this.#response, this.#response.decode(bytes));
      return this.#hasFloats ? withShortFloats(this.#response, json) : json;
    } catch (error) {
      throw unreadableReply(`it is no ${this.binding.response} (${messageOf(error)})`);
    }
  }
}

function messageNamed(root: protobuf.Root, name: string): protobuf.Type | undefined {
  const found = root.lookup(`.${name.replace(/^\./, "")}`);
  return found instanceof protobuf.Type ? found : undefined;
}

function fieldOf(type: protobuf.Type, key: string): protobuf.Field | undefined {
  const named = Object.hasOwn(type.fields, key) ? type.fields[key] : undefined;
  return named ?? type.fieldsArray.find((field) => field.jsonName === key || field.protoName === key);
}

/** A 32-bit float gets the fewest digits that name it: 0.1 and not 0.10000000149011612. */
function withShortFloats(type: protobuf.Type, json: unknown): unknown {
  if (type.fullName === ".google.protobuf.FloatValue") return shortFloat(json);
  if (!isJsonObject(json) || FREE_FORM.test(type.fullName)) return json;
  const held = type.fullName === ".google.protobuf.Any" && String(json["@type"]).replace(/^.*\//, "");
  const owner = (held && messageNamed(type.root, held)) || type;
  return mapValues(json, (value, key) => {
    const field = fieldOf(owner, key);
    const inner = field?.resolvedType;
    if (field?.type !== "float" && !(inner instanceof protobuf.Type)) return value;
    const one = (item: unknown) => (inner instanceof protobuf.Type ? withShortFloats(inner, item) : shortFloat(item));
    if (field?.map && isJsonObject(value)) return mapValues(value, one);
    return field?.repeated && Array.isArray(value) ? value.map(one) : one(value);
  });
}

function shortFloat(value: unknown): unknown {
  if (typeof value !== "number") return value;
  const shorter = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return shorter.find((candidate) => Math.fround(candidate) === value) ?? value;
}

/** Checks what the JSON mapping lets through, and hands it long integers as the strings that it reads exactly. */
function checkedMessage(type: protobuf.Type, value: unknown, path: string): unknown {
  if (FREE_FORM.test(type.fullName)) return checkedFreeForm(value, path);
  if (!isJsonObject(value)) return checkedScalar(type.name === "BytesValue" ? "bytes" : "", value, path);
  if (type.fullName === ".google.protobuf.Any") return checkedAny(type.root, value, path);

  const checked = mapValues(value, (inner, key) => {
    const field = fieldOf(type, key);
    const at = pathTo(path, key);
    if (!field && key.startsWith("[")) return checkedScalar("", inner, at);
    if (!field) {
      const guess = nearest(
        key,
        type.fieldsArray.map(({ jsonName }) => jsonName),
      );
      throw wrongArgument(at, `is no field of ${type.name}${guess ? ` (the nearest is "${guess}")` : ""}`);
    }
    const one = (item: unknown, where: string) =>
      field.resolvedType instanceof protobuf.Type
        ? checkedMessage(field.resolvedType, item, where)
        : checkedScalar(field.type, item, where);
    if (field.map && isJsonObject(inner)) return mapValues(inner, (item, name) => one(item, pathTo(at, name)));
    if (field.repeated && Array.isArray(inner)) return inner.map((item, index) => one(item, pathTo(at, index)));
    return one(inner, at);
  });
  const missing = type.fieldsArray.find(
    (field) => field.required && (value[field.jsonName] ?? value[field.protoName] ?? null) === null,
  );
  if (missing) throw wrongArgument(pathTo(path, missing.jsonName), "is required");
  return checked;
}

function checkedScalar(type: string, value: unknown, path: string): unknown {
  if (type === "bytes" && typeof value === "string") return bytesOfBase64(value, path).toString("base64");
  if (isExactNumber(value) && type === "string") throw wrongArgument(path, "expected a string");
  return isExactNumber(value) ? value.rawJSON : value;
}

function checkedAny(root: protobuf.Root, value: JsonObject, path: string): unknown {
  const { "@type": url, ...fields } = value;
  if (Object.keys(value).length === 0) return value;
  const type = typeof url === "string" ? messageNamed(root, url.slice(url.lastIndexOf("/") + 1)) : undefined;
  if (!type) throw wrongArgument(pathTo(path, "@type"), "must name a message of the definition");
  if (hasOwnJsonForm(type)) return { "@type": url, value: checkedMessage(type, fields.value, pathTo(path, "value")) };
  return { "@type": url, ...(checkedMessage(type, fields, path) as JsonObject) };
}

function checkedFreeForm(value: unknown, path: string): unknown {
  if (isExactNumber(value))
    throw wrongArgument(path, "would be rounded, since a Struct holds only doubles; send it as a string");
  if (typeof value === "object" && value !== null) {
    for (const [key, inner] of Object.entries(value)) checkedFreeForm(inner, pathTo(path, key));
  }
  return value;
}

/** The mapping's errors name a field's declaration. Its place in the arguments is found by trying each part alone. */
function faultyPath(type: protobuf.Type, json: unknown, path: string): string {
  const fails = (part: JsonObject) => {
    try {
      return !protojson.fromJson(type, part);
    } catch {
      return true;
    }
  };
  if (!isJsonObject(json) || hasOwnJsonForm(type)) return path;
  const [key, value] = Object.entries(json).find(([name, inner]) => fails({ [name]: inner })) ?? [];
  if (key === undefined) return path;
  const { repeated, map, resolvedType } = fieldOf(type, key) ?? {};
  const alone = ([name, item]: [string, unknown]) => fails({ [key]: map ? { [name]: item } : [item] });
  const item = (repeated || map) && typeof value === "object" ? Object.entries(value ?? {}).find(alone) : undefined;
  const [at, inner] = item ? [pathTo(pathTo(path, key), item[0]), item[1]] : [pathTo(path, key), value];
  return resolvedType instanceof protobuf.Type ? faultyPath(resolvedType, inner, at) : at;
}
