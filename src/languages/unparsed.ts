/** Languages that have no reader, by extension. Their files are searched and their mentions listed, and that is all. */
const UNPARSED = new Map(
  `scala:scala,sc groovy:groovy lua:lua perl:pl,pm r:r julia:jl elixir:ex,exs erlang:erl,hrl haskell:hs
   ocaml:ml,mli fsharp:fs,fsx clojure:clj,cljs,cljc elm:elm zig:zig nim:nim crystal:cr objective-c:m,mm
   visual-basic:vb fortran:f90,f95 cobol:cob,cbl pascal:pas solidity:sol powershell:ps1,psm1 coffeescript:coffee
   nix:nix cuda:cu,cuh gdscript:gd assembly:asm verilog:sv vhdl:vhd,vhdl sql:sql
   haml:haml slim:slim`
    .split(/\s+/)
    .flatMap((entry) => {
      const [language = "", extensions = ""] = entry.split(":");
      return extensions.split(",").map((extension) => [extension, language]);
    }),
);

/** The language of a source file that nothing has read. */
export function unparsedLanguageOf({ path, language }: { path: string; language: string | null }): string | undefined {
  return language === null ? UNPARSED.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase()) : undefined;
}
