implementing namesakes;

public int pick(float x) { return 9; }
