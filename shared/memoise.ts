/** Caches recent results. Two generations of plain maps bound the memory at less cost per call than an LRU list. */
export function memoise<Value>(compute: (text: string) => Value, generationSize: number): (text: string) => Value {
  let recent = new Map<string, Value>();
  let older = new Map<string, Value>();
  // Callers often ask about one text many times in a row.
  let lastText: string | undefined;
  let lastValue: Value;
  function lookUp(text: string): Value {
    const known = recent.get(text);
    if (known !== undefined) return known;
    const value = older.get(text) ?? compute(text);
    if (recent.size >= generationSize) [older, recent] = [recent, new Map()];
    recent.set(text, value);
    return value;
  }
  return (text) => {
    if (text !== lastText) {
      lastValue = lookUp(text);
      lastText = text;
    }
    return lastValue;
  };
}

/** Loads on first use. A failure is not kept, so the next use tries again. */
export function lazily<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
