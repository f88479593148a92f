import type { VNode } from "preact";

const CROSS = "M4 4l8 8M12 4l-8 8";

const PATHS = {
  good: "M3.5 8.5l3 3 6-7",
  bad: CROSS,
  warning: "M8 3.5v5.5M8 12.4v.1",
  plain: "M5 8h6",
  back: "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  close: CROSS,
  chevron: "M6 4l4 4-4 4",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  search: "M11 11l3 3M12 7A5 5 0 112 7a5 5 0 0110 0z",
  theme: "M13.5 9.5A5.8 5.8 0 116.5 2.5a4.6 4.6 0 007 7z",
  keys: "M1.5 4h13v8.5h-13zM5 10h6M4.5 7h.1M8 7h.1M11.5 7h.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** A ratchet's teeth, rising. */
export function Logo(): VNode {
  return (
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      <rect width="24" height="24" rx="6" />
      <path d="M4.5 17.5v-3l5-4v3l5-5.5v3.5l5-6v12z" />
    </svg>
  );
}
