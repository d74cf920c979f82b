void first()
{
    if (true) {
        return;
}

void second() { missing(); }              //~ E0200
//~ E0100 by its indentation