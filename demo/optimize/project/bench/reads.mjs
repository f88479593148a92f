// Counts how often an order's id is read, over five searches.
import { duplicates } from "../src/duplicates.mjs";

const ORDERS = 400;

let reads = 0;
const orders = Array.from({ length: ORDERS }, (_, index) => ({
  get id() {
    reads++;
    return index % 380;
  },
}));
for (let search = 0; search < 5; search++) duplicates(orders);
console.log(`METRIC reads=${reads}`);
