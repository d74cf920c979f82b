[shader("raygeneration")]
void generate() { ReorderThread(1, 2); }      //~ E0002 vendor
