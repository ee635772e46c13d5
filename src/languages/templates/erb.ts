// Reads ERB as the Ruby that stands between its marks.
import { endOf } from "../markup/brackets.ts";
import type { Reader } from "../reading/builder.ts";
import { Regions } from "../reading/regions.ts";
import { readRuby } from "../ruby/reader.ts";

export const readErb: Reader = async (builder, text) => {
  const regions = new Regions(text);
  try {
    for (let start = text.indexOf("<%"); start >= 0; ) {
      const isLiteral = text[start + 2] === "%";
      const end = isLiteral ? start : endOf(text, "%>", start, start + 2);
      const code = text.slice(start + 2, end);
      if (!isLiteral && !code.startsWith("#")) regions.add(code.replace(/^(==?|-)|-$/g, ""), start);
      start = text.indexOf("<%", end + 2);
    }
  } finally {
    await regions.read(builder, readRuby, "template.rb");
  }
};
