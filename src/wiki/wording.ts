/** The words that loregate itself puts on a page. */
const ENGLISH = {
  how_it_works: "How it works",
  flow: "Main flows",
  interface: "Interfaces",
  pitfall: "Pitfalls",
  workspace: "Workspace",
  exports: "Most used",
  mainFiles: "Main files",
  tests: "Tests",
  entryPoints: "Entry points",
  operations: "Operations",
  parts: "Modules",
  dependsOn: "Depends on",
  usedBy: "Used by",
  diagram: "Diagram",
  decisions: "Decisions",
  notes: "Notes",
  defines: "Defines",
  holds: "Holds",
  files: "Source files",
  unparsed: "not parsed",
  more: "more",
};

export type Wording = typeof ENGLISH;

const TRANSLATIONS: readonly [RegExp, string, Wording][] = [
  [
    /^(ko\b|korean|한국어)/i,
    "Korean",
    {
      how_it_works: "동작 방식",
      flow: "주요 흐름",
      interface: "인터페이스",
      pitfall: "주의할 점",
      workspace: "워크스페이스",
      exports: "많이 쓰이는 정의",
      mainFiles: "주요 파일",
      tests: "테스트",
      entryPoints: "진입점",
      operations: "오퍼레이션",
      parts: "하위 모듈",
      dependsOn: "의존하는 모듈",
      usedBy: "사용하는 곳",
      diagram: "다이어그램",
      decisions: "결정 기록",
      notes: "메모",
      defines: "정의:",
      holds: "포함:",
      files: "소스 파일",
      unparsed: "구문 분석 안 됨",
      more: "개 더",
    },
  ],
  [
    /^(ja\b|japanese|日本語)/i,
    "Japanese",
    {
      how_it_works: "仕組み",
      flow: "主な流れ",
      interface: "インターフェース",
      pitfall: "注意点",
      workspace: "ワークスペース",
      exports: "よく使われる定義",
      mainFiles: "主なファイル",
      tests: "テスト",
      entryPoints: "エントリポイント",
      operations: "オペレーション",
      parts: "サブモジュール",
      dependsOn: "依存先",
      usedBy: "利用元",
      diagram: "図",
      decisions: "決定記録",
      notes: "メモ",
      defines: "定義:",
      holds: "内容:",
      files: "ソースファイル",
      unparsed: "未解析",
      more: "件省略",
    },
  ],
  [
    /^(zh\b(?!.*(tw|hk|hant))|chinese|中文)/i,
    "Simplified Chinese",
    {
      how_it_works: "工作原理",
      flow: "主要流程",
      interface: "接口",
      pitfall: "注意事项",
      workspace: "工作区",
      exports: "常用定义",
      mainFiles: "主要文件",
      tests: "测试",
      entryPoints: "入口",
      operations: "操作",
      parts: "子模块",
      dependsOn: "依赖",
      usedBy: "被依赖",
      diagram: "关系图",
      decisions: "决策记录",
      notes: "笔记",
      defines: "定义:",
      holds: "包含:",
      files: "源文件",
      unparsed: "未解析",
      more: "项未列出",
    },
  ],
];

/** A language without a translation gets English headings around the model's text. */
export function wordingFor(language: string): Wording {
  return TRANSLATIONS.find(([pattern]) => pattern.test(language))?.[2] ?? ENGLISH;
}

/** The language's English name, for a prompt. The setting may be a code such as "pt-BR", or a name. */
export function languageName(language: string): string {
  const known = TRANSLATIONS.find(([pattern]) => pattern.test(language))?.[1];
  if (known || !/^[a-z]{2,3}(-[a-z]{2,4}){0,1}$/i.test(language)) return known ?? language;
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(language) ?? language;
  } catch {
    return language;
  }
}
