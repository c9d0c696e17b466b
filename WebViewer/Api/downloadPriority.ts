/** Lets what the reader is waiting for use the network and the CPU before the bulk downloads do. */

/** A task that takes longer no longer delays the others. */
const URGENT_TASK_TIMEOUT_MS = 1000;
const urgentTasks = new Set<Promise<unknown>>();

const delay = (durationMs: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, durationMs));

/** Delays waitForUrgentTasks() until `task` has settled. */
export function addUrgentTask(task: Promise<unknown>): void {
  const end = Promise.race([Promise.allSettled([task]), delay(URGENT_TASK_TIMEOUT_MS)]);
  urgentTasks.add(end);
  void end.then(() => urgentTasks.delete(end));
}

/** Waits for the urgent tasks that are running. Without any, it costs no timer, so a loop can call it. */
export async function waitForRunningTasks(): Promise<void> {
  await Promise.all(urgentTasks);
}

/** Waits for the urgent tasks that are running, including those that the current render has yet to add. */
export async function waitForUrgentTasks(): Promise<void> {
  await delay(0);
  await waitForRunningTasks();
}
