import { wordSet } from "../../base/words.ts";
import type { Library } from "../traits.ts";

export const BUILTINS = wordSet(`
  string number boolean bigint symbol Record ReadonlyArray ReadonlyMap ReadonlySet PromiseLike Iterable
  AbortController AbortSignal AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Blob Boolean
  BroadcastChannel Buffer CompressionStream CustomEvent DOMException DOMParser DataView Date DecompressionStream Error
  EvalError Event EventSource EventTarget File FileReader FinalizationRegistry Float32Array Float64Array FormData
  Function Headers Image Int16Array Int32Array Int8Array IntersectionObserver Intl JSON Map Math MessageChannel
  MutationObserver Number Object Promise Proxy RangeError ReadableStream ReferenceError Reflect RegExp Request
  ResizeObserver Response Set SharedArrayBuffer String Symbol SyntaxError TextDecoder TextEncoder TransformStream
  TypeError URIError URL URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet
  WebAssembly WebSocket Worker WritableStream XMLHttpRequest addEventListener alert atob btoa caches
  cancelAnimationFrame clearImmediate clearInterval clearTimeout console crypto decodeURI decodeURIComponent document
  encodeURI encodeURIComponent escape eval fetch isFinite isNaN localStorage location navigator parseFloat parseInt
  performance process queueMicrotask require requestAnimationFrame sessionStorage setImmediate setInterval setTimeout
  structuredClone unescape
  afterAll afterEach beforeAll beforeEach describe expect it jest test vi
`);

export const BUILTIN_METHODS = wordSet(`
  abort add append apply arrayBuffer at bind blob call cancel catch charAt charCodeAt clear clone close concat decode
  delete encode endsWith entries every exec fill filter finally find findIndex findLast flat flatMap forEach formData
  get getAll getReader getTime getWriter has includes indexOf join json keys lastIndexOf map match matchAll padEnd
  padStart pipeTo pop push reduce repeat replace replaceAll reverse search set shift slice some sort splice split
  startsWith substring test text then toFixed toISOString toJSON toLowerCase toString toUpperCase trim unshift valueOf
  values
`);

export const LIBRARY: Library = {
  "Array ReadonlyArray": {
    "@element @index at pop shift": "0",
    "find findLast": "(0,number) 0",
    "filter slice splice concat reverse toReversed toSpliced fill values": "(0,number) self",
    "sort toSorted": "(0,0) self",
    "forEach some every findIndex findLastIndex": "(0,number) boolean",
    map: "(0,number) Array<R>",
    flatMap: "(0,number) Array<S>",
    "reduce reduceRight": "(B,0,number) B",
    entries: "Array<[number,0]>",
    join: "string",
    length: "=number",
  },
  "Set ReadonlySet WeakSet": { "@element": "0", forEach: "(0,0)", "values keys": "Array<0>", add: "self" },
  "Map ReadonlyMap WeakMap": {
    "@element": "[0,1]",
    get: "1",
    set: "self",
    forEach: "(1,0)",
    keys: "Array<0>",
    values: "Array<1>",
    entries: "Array<[0,1]>",
  },
  "Iterable IterableIterator Generator AsyncIterable AsyncIterableIterator AsyncGenerator ArrayLike": {
    "@element @index": "0",
  },
  Record: { "@index": "1" },
  // biome-ignore lint/suspicious/noThenProperty: a table of names, which is never awaited
  "Promise PromiseLike": { "@await @latest": "0", then: "(0) Promise<R>", "catch finally": "self" },
  "Context createContext": { "@element": "0" },
  WeakRef: { deref: "0" },
  "RefObject MutableRefObject": { current: "=0" },
  "Ref ShallowRef ComputedRef WritableComputedRef ref shallowRef computed defineModel": { value: "=0" },
  "StoreDefinition Signal WritableSignal InputSignal signal input": { "()": "0" },
  "Observable Subject BehaviorSubject ReplaySubject": { "@latest": "0" },
  ComponentFixture: { componentInstance: "=0" },
  "Injector ModuleRef TestingModule INestApplication": { get: "T" },
  Function: { bind: "0" },
  string: {
    "@element @index at charAt concat normalize padEnd padStart repeat replace replaceAll slice substring": "string",
    "toLowerCase toUpperCase toString trim trimEnd trimStart": "string",
    split: "Array<string>",
    length: "=number",
  },
  "": {
    "Object.freeze Object.seal Object.create structuredClone Proxy react.useCallback react.memo react.forwardRef": "A",
    "Object.assign": "Either<A,B>",
    "Object.keys": "Array<string>",
    "Array.from": "(E) Array<E>",
    Set: "Set<E>",
    "Promise.resolve": "Promise<A>",
    "String JSON.stringify encodeURIComponent decodeURIComponent": "string",
    "react.useMemo": "R",
    "react.useContext": "E",
    "ref vue.ref shallowRef vue.shallowRef writable svelte/store.writable": "Ref<A>",
    "computed vue.computed": "Ref<R>",
    "toRefs vue.toRefs storeToRefs pinia.storeToRefs": "Refs<A>",
    "reactive vue.reactive vue.readonly vue.markRaw defineProps withDefaults $state $state.raw $derived": "A",
    "defineComponent vue.defineComponent defineNuxtComponent vue.extend": "A",
    "defineStore pinia.defineStore": "StoreDefinition<Either<R,B>>",
    "$derived.by": "R",
    "@angular/core.inject TestBed.inject": "T",
    "@angular/core.signal": "WritableSignal<A>",
    "@angular/core.computed": "Signal<R>",
    "TestBed.createComponent": "ComponentFixture<T>",
  },
};
