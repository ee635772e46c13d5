/** How long work tells of its advance. `total` is 0 when it is not known. */
export type Progress = (step: string, done: number, total: number) => void;

export const noProgress: Progress = () => {};
