import { Check, Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { inThisHome } from "../home.ts";

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [isCopied, setCopied] = useState(false);
  // Browsers give the clipboard only to loopback and HTTPS.
  if (!isSecureContext) return null;
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }
  return (
    <button
      type="button"
      class="icon-button copy"
      onClick={copy}
      aria-label={isCopied ? "Copied" : label}
      title={label}
    >
      {isCopied ? <Check /> : <Copy />}
    </button>
  );
}

export function Command({ text: written }: { text: string }) {
  const text = inThisHome(written);
  return (
    <div class="code-block command">
      <pre>{text}</pre>
      <CopyButton text={text} label="Copy the command" />
    </div>
  );
}
