import type { Language } from "../language.ts";
import { NOTHING, shortName } from "../linking/values.ts";
import { typescript } from "../typescript/language.ts";
import { BUILTINS } from "../typescript/standard-library.ts";
import { UNWRAPPED } from "./names.ts";

const HOLDER = /^(\w*Ref|ref|computed|defineModel|Writable|Readable|writable|readable)$/;
/** What the compilers and routers give every component. */
const GIVEN = `defineProps defineEmits defineExpose defineModel defineOptions defineSlots withDefaults definePageMeta
  $emit $nextTick $t $tc $d $n RouterLink RouterView NuxtLink NuxtPage NuxtLayout ClientOnly
  $state $derived $effect $props $bindable $inspect $host Astro`;

const component: Language = {
  ...typescript,
  family: typescript.name,
  builtins: new Set([...BUILTINS, ...GIVEN.split(/\s+/)]),
  operator(name, operand, resolver, file) {
    if (name !== UNWRAPPED) return typescript.operator?.(name, operand, resolver, file);
    const isHolder = operand.kind === "outside" && operand.isValue && HOLDER.test(shortName(operand));
    return isHolder ? (operand.args?.[0] ?? NOTHING) : [operand];
  },
};

export const components: Language[] = [
  { ...component, name: "vue", extensions: [".vue"], reader: async () => (await import("./vue.ts")).readVue },
  {
    ...component,
    name: "svelte",
    extensions: [".svelte"],
    reader: async () => (await import("./svelte.ts")).readSvelte,
  },
  { ...component, name: "astro", extensions: [".astro"], reader: async () => (await import("./astro.ts")).readAstro },
];
