import Chart from "chart.js/auto";
import { useEffect, useRef } from "react";
import { useTheme } from "./hooks";

const COLORS = ["#2f86e0", "#e8933a", "#c45fb4", "#2fa67c", "#d95757", "#8577e0"];
const MOST_MARKED_POINTS = 60;

export interface Series {
  label: string;
  data: (number | null)[];
}

interface Props {
  kind: "bar" | "line";
  labels: string[];
  series: Series[];
  stacked?: boolean;
}

export function Plot({ kind, labels, series, stacked }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  useEffect(() => {
    const style = getComputedStyle(document.documentElement);
    const color = style.getPropertyValue("--muted");
    const grid = { color: style.getPropertyValue("--line") };
    const chart = new Chart(canvas.current!, {
      type: kind,
      data: {
        labels,
        datasets: series.map((one, index) => ({
          ...one,
          backgroundColor: COLORS[index % COLORS.length],
          borderColor: COLORS[index % COLORS.length],
          maxBarThickness: 72,
          pointRadius: labels.length > MOST_MARKED_POINTS ? 0 : 3,
        })),
      },
      options: {
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false },
        plugins: { legend: { labels: { color, boxWidth: 12 } } },
        scales: {
          x: { stacked, ticks: { color, maxRotation: 0, autoSkipPadding: 16 }, grid: { display: false } },
          y: { stacked, ticks: { color }, grid, beginAtZero: true },
        },
      },
    });
    return () => chart.destroy();
  }, [kind, JSON.stringify([labels, series]), theme]);
  return (
    <div className="plot">
      <canvas ref={canvas} role="img" aria-label={`Chart of ${series.map((one) => one.label).join(", ")}`} />
    </div>
  );
}
