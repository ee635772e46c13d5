import { c } from "../c/language.ts";
import type { Language } from "../language.ts";

export const cpp: Language = {
  ...c,
  name: "cpp",
  extensions: [".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp"],
};
