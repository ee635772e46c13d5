// What the API answers about notes.
import type { Link } from "./knowledge.ts";

export interface NoteView {
  id: string;
  text: string;
  /** A target that is gone leads nowhere. */
  about: { target: string; to?: Link }[];
  state: "current" | "lapsed";
  doubt?: string;
  /** It lies in a repository or an included wiki, and not in the home. */
  isShared: boolean;
  mayChange: boolean;
}
