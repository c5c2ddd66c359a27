// Defines `untilRead(bytes)`, which resolves once the page has read that many bytes from its downloads.
{
  const read = ReadableStreamDefaultReader.prototype.read;
  let count = 0,
    onBytes;
  ReadableStreamDefaultReader.prototype.read = async function () {
    const chunk = await read.call(this);
    count += chunk.value?.length ?? 0;
    onBytes?.();
    return chunk;
  };
  window.untilRead = (bytes) =>
    new Promise((resolve) => {
      onBytes = () => count >= bytes && resolve();
      onBytes();
    });
}
