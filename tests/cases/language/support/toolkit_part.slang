implementing toolkit;

public int fromPart() { return 5 * hidden(); }
