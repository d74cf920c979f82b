void first()
{
    if (true) {
        return;
}

void second() { missing(); }
//~ E0100 by its indentation