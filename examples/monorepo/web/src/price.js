/**
 * @param {number} cents
 * @returns {string}
 */
exports.format = (cents) => {
  return "$" + (cents / 100).toFixed(2);
};
