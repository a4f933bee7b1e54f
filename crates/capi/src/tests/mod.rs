mod nvrtc;
