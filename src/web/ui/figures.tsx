export function Figures({ counts }: { counts: Record<string, number> }) {
  return (
    <dl class="figures">
      {Object.entries(counts).map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{count.toLocaleString("en")}</dd>
        </div>
      ))}
    </dl>
  );
}
