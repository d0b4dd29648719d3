/** Called often during long work. `total` is absent while it is not known. */
export type Progress = (activity: string, done: number, total?: number) => void;
