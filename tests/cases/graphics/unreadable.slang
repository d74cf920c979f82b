[shader("vertex")]
float nowhere() : HEIGHT { return 0; }      //~ W0601

[shader("fragment")]
float shade(float distance : SV_ClipDistance) : SV_Target { return distance; }  //~ E0002 cannot read
