struct Light { float power; }
Buffer<Light> lights;                                   //~ E0401
Buffer bare;                                            //~ E0400
