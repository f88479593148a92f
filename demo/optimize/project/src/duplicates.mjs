/** The orders whose id an earlier one has too. */
export function duplicates(orders) {
  return orders.filter((order, index) => orders.slice(0, index).some((other) => other.id === order.id));
}
