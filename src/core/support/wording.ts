/** Such as "12,345". By hand, because the first use of Intl costs more than a short run's whole report. */
export function whole(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}
